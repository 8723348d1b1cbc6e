(comment) @comment
[(string_literal) (raw_string_literal) (char_literal) (system_lib_string)] @string
; A macro's body is mere text to the grammar.
(preproc_arg) @opaque

(preproc_include path: (_) @import.path) @import

((function_definition (storage_class_specifier) @_class) @own.static (#eq? @_class "static"))
((declaration (storage_class_specifier) @_class) @own.static (#eq? @_class "static"))

(field_expression argument: (_) @member.object field: (_) @member)
(qualified_identifier scope: (_) @member.object name: (_) @member)
(field_designator (field_identifier) @member)

(call_expression function: (_) @call)
(template_function name: (_) @call)
(template_method name: (_) @call)
(new_expression type: [(type_identifier) @call (qualified_identifier) @call (template_type name: (_) @call)])
(field_initializer (field_identifier) @call)
(statement_identifier) @label
