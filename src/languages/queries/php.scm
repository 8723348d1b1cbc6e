[(comment) (text)] @comment
[(string) (encapsed_string) (heredoc) (nowdoc)] @string
(encapsed_string [(variable_name) (member_access_expression) (member_call_expression) (subscript_expression)] @code)
(heredoc_body [(variable_name) (member_access_expression) (member_call_expression) (subscript_expression)] @code)

(namespace_use_declaration) @import
(namespace_use_clause [(name) (qualified_name)] @import.name alias: (_) @import.alias)

(property_declaration (property_element name: (variable_name (name) @declaration.name)) @declaration @wrapped) @wrapper
(const_declaration (const_element . (name) @declaration.name) @declaration @wrapped) @wrapper
(_ name: (name) @supertype.of (base_clause [(name) (qualified_name)] @supertype))
(_ name: (name) @supertype.of (class_interface_clause [(name) (qualified_name)] @supertype))

(member_access_expression object: (_) @member.object name: (name) @member)
(nullsafe_member_access_expression object: (_) @member.object name: (name) @member)
(member_call_expression object: (_) @member.object name: (name) @member @call)
(nullsafe_member_call_expression object: (_) @member.object name: (name) @member @call)
(scoped_call_expression scope: (_) @member.object name: (name) @member @call)
(scoped_property_access_expression scope: (_) @member.object name: (variable_name (name) @member))
(class_constant_access_expression (_) @member.object "::" (name) @member)
(function_call_expression function: [(name) (qualified_name)] @call)
(object_creation_expression [(name) (qualified_name)] @call)

(variable_name (name) @label)
(argument name: (name) @label)
