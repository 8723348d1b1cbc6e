[(comment) (uninterpreted)] @comment
((comment) @comment.directive (#match? @comment.directive "^#!"))
[(string) (heredoc_body) (regex) (subshell) (string_array)] @string
(interpolation) @code

(call
  method: (identifier) @_loader
  arguments: (argument_list (string) @import.path)
  (#any-of? @_loader "require" "require_relative" "autoload" "load"))

(assignment left: [(constant) (identifier) (instance_variable) (class_variable)] @declaration.name) @declaration
(method name: (_) @own.method)
(singleton_method name: (_) @own.method)
(class name: [(constant) @supertype.of (scope_resolution name: (_) @supertype.of)] superclass: (superclass (_) @supertype))

; Where local variables are introduced, and the scopes that they do not leave.
[(method) (singleton_method) (class) (singleton_class) (module)] @own.scope
(assignment left: [(identifier) @own.local (left_assignment_list (identifier) @own.local)])
(operator_assignment left: (identifier) @own.local)
(method_parameters [(identifier) @own.local (_ name: (identifier) @own.local)])
(block_parameters [(identifier) @own.local (_ name: (identifier) @own.local)])
(lambda_parameters [(identifier) @own.local (_ name: (identifier) @own.local)])
(rest_assignment (identifier) @own.local)
(destructured_parameter (identifier) @own.local)
(exception_variable (identifier) @own.local)
(for pattern: (identifier) @own.local)

(call receiver: (_) @member.object method: (_) @member)
(scope_resolution scope: (_) @member.object name: (_) @member)
; A call needs no brackets.
(identifier) @call
(call method: (constant) @call)
((call receiver: (_) @call method: (_) @_method) (#eq? @_method "new"))
(call method: (identifier) @own.called)
(hash_key_symbol) @label
(keyword_parameter name: (_) @label)
