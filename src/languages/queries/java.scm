[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string

(package_declaration [(identifier) (scoped_identifier)] @own.package @label) @own.header
(import_declaration [(identifier) (scoped_identifier)] @import.path) @import
(import_declaration "static" @own.static)
(import_declaration (asterisk) @import.all)
(exports_module_directive package: (_) @own.exported)
(opens_module_directive package: (_) @own.exported)

[
  (class_declaration name: (_) @declaration.name @own.type)
  (interface_declaration name: (_) @declaration.name @own.type)
  (enum_declaration name: (_) @declaration.name @own.type)
  (record_declaration name: (_) @declaration.name @own.type)
  (annotation_type_declaration name: (_) @declaration.name @own.type)
] @declaration
(field_declaration declarator: (variable_declarator name: (_) @declaration.name) @declaration @wrapped) @wrapper
(constant_declaration declarator: (variable_declarator name: (_) @declaration.name) @declaration @wrapped) @wrapper
[(annotation) (marker_annotation)] @decorator

(field_access object: (_) @member.object field: (_) @member)
(method_invocation object: (_) @member.object name: (_) @member)
(method_reference (_) @member.object "::" (identifier) @member @call)
(scoped_identifier scope: (_) @member.object name: (_) @member)
(scoped_type_identifier (_) @member.object "." (type_identifier) @member)
(method_invocation name: (_) @call)
(object_creation_expression type: [(type_identifier) @call (scoped_type_identifier) @call (generic_type . (_) @call)])

; The parts of a package's name, which by convention are in lower case.
(module_declaration name: (_) @label)
[(exports_module_directive) (opens_module_directive) (requires_module_directive)] @label
((scoped_identifier scope: (_) @label) (#match? @label "^[a-z][a-z0-9_.]*$"))
((scoped_type_identifier (_) @label ".") (#match? @label "^[a-z][a-z0-9_.]*$"))
((field_access object: (_) @label field: (_) @_type) (#match? @label "^[a-z][a-z0-9_.]*$") (#match? @_type "^[A-Z].*[a-z]"))
(labeled_statement (identifier) @label)
(break_statement (identifier) @label)
(continue_statement (identifier) @label)

; What conventions are told by.
(import_declaration (scoped_identifier) @import.item)
(method_declaration name: (_) @own.method) @own.whole
(method_invocation name: (_) @own.callee arguments: (_) @own.arguments)
