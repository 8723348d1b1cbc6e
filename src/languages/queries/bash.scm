(comment) @comment
((comment) @comment.directive (#match? @comment.directive "^#!"))
[(string) (raw_string) (ansi_c_string) (heredoc_body)] @string
[(simple_expansion) (expansion) (command_substitution)] @code

((command name: (command_name) @_loader . argument: (_) @import.path) (#any-of? @_loader "source" "."))
((command_substitution) @own.directory (#match? @own.directory "\\bdirname\\b"))

(function_definition name: (_) @declaration.name) @declaration
(variable_assignment name: (variable_name) @declaration.name) @declaration
(declaration_command (variable_assignment) @wrapped) @wrapper
(command_name) @call
