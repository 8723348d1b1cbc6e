(comment) @comment
(string_literal) @string

(variable_declaration
  declarator: [
    (identifier) @declaration.name
    (init_declarator left: (identifier) @declaration.name)
    (sized_declarator . (identifier) @declaration.name)
  ]) @declaration

(derived_type_member_expression (_) @member.object (type_member) @member)
(subroutine_call subroutine: (_) @call)
(call_expression . (_) @call)
