[(comment) (documentation_comment) (script_tag)] @comment
(script_tag) @comment.directive
(string_literal) @string
(template_substitution) @code

(import_or_export) @import
(annotation) @decorator
(program
  [(const_builtin) (final_builtin) (inferred_type) (type_identifier) (type_arguments) (nullable_type) (function_type) (record_type) "late" "external"] @decorator)
(declaration (initialized_identifier_list (initialized_identifier) @wrapped)) @wrapper
(declaration (static_final_declaration_list (static_final_declaration) @wrapped)) @wrapper
(unconditional_assignable_selector (identifier) @member)
(conditional_assignable_selector (identifier) @member)
(cascade_selector (identifier) @member)
((_) @call . (selector (argument_part)))
(label (identifier) @label)

(uri (string_literal) @own.uri)
(configurable_uri (configuration_uri)) @own.conditional
[(library_export) (part_directive)] @own.exposes
(program (_ (identifier) @own.type.name [(class_body) (extension_body) (enum_body)]) @own.type)
(_ (identifier) @own.function . (type_parameters)? .
  (formal_parameter_list (optional_formal_parameters "{" (formal_parameter (identifier) @own.parameter))))
