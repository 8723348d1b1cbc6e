[(comment) (hash_bang_line)] @comment
(hash_bang_line) @comment.directive
(string) @string

((function_call name: (identifier) @_loader arguments: (arguments (string) @import.path)) @own.require
  (#eq? @_loader "require"))

(function_declaration
  name: [
    (identifier) @declaration.name
    (dot_index_expression field: (_) @declaration.name)
    (method_index_expression method: (_) @declaration.name)
  ]) @declaration
(assignment_statement
  (variable_list . name: [(identifier) @declaration.name (dot_index_expression field: (_) @declaration.name)] .)) @declaration
(variable_declaration (assignment_statement) @wrapped) @wrapper

(dot_index_expression table: (_) @member.object field: (_) @member)
(method_index_expression table: (_) @member.object method: (_) @member)
(function_call name: (_) @call)
(goto_statement (identifier) @label)
(label_statement (identifier) @label)
