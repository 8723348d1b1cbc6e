[(comment) (html_comment) (hash_bang_line)] @comment
(hash_bang_line) @comment.directive
((comment) @comment.directive (#match? @comment.directive "^///\\s*<"))
[(string) (template_string) (regex) (template_literal_type)] @string
[(template_substitution) (template_type)] @code

; Modules

(import_statement) @import
(import_statement source: (string) @import.path)
(export_statement source: (string) @import.path) @import
(export_statement (export_clause) !source) @export
(export_statement ["*" (namespace_export)] @import.all)
(import_require_clause (identifier) @import.default @import.namespace source: (string) @import.path @import.all)
(import_clause (identifier) @import.default)
(namespace_import (identifier) @import.namespace @label) @import.all
(namespace_export (identifier) @label)
(import_specifier name: (_) @import.name alias: (_) @import.alias)
(export_specifier name: (_) @import.name alias: (_) @import.alias)
(pair_pattern key: (property_identifier) @import.name value: (identifier) @import.alias)

(call_expression
  function: [(import) (identifier)] @_loader
  arguments: (arguments [(string) (template_string) (binary_expression)] @import.path @import.all)
  (#any-of? @_loader "import" "require")) @import

(variable_declarator
  name: [(identifier) @import.default @import.namespace (object_pattern)]
  value: [
    (call_expression function: (identifier) @_loader)
    (await_expression (call_expression function: (import) @_loader))
  ]
  (#any-of? @_loader "import" "require")) @import

(export_statement "default" [(identifier) @export.default declaration: (_ name: (_) @export.default)])
(export_statement "=" (identifier) @export.default)
(export_specifier name: (_) @export.default alias: (_) @_alias (#eq? @_alias "default"))

(assignment_expression
  left: (member_expression) @_target
  right: [
    (identifier) @export.default
    (function_expression name: (_) @export.default)
    (class name: (_) @export.default)
  ]
  (#eq? @_target "module.exports"))

(export_statement declaration: (_ (variable_declarator name: [(object_pattern) (array_pattern)] @export.binding)))

(assignment_expression
  left: (member_expression object: (_) @_target property: (_) @export.binding)
  (#any-of? @_target "exports" "module.exports"))

(assignment_expression
  left: (member_expression) @_target
  right: (object [(pair key: (_) @export.binding) (method_definition name: (_) @export.binding)])
  (#eq? @_target "module.exports"))

; What makes a file a module, and what it declares for all files nonetheless.
(program [(import_statement) (export_statement)] @own.module)
((member_expression object: (identifier) @own.module) (#any-of? @own.module "module" "exports"))
(ambient_declaration ["global" (module)] @own.global)
(export_statement "namespace" @own.global)

; CommonJS passes a name on by assignment, as does a pattern that takes a module's object apart. The server takes each
; side for a symbol of its own.

(assignment_expression
  left: (member_expression object: (_) @_target property: (_) @linked)
  right: [(identifier) @linked (function_expression name: (_) @linked) (class name: (_) @linked)]
  (#any-of? @_target "exports" "module.exports"))

(variable_declarator
  name: (identifier) @linked
  value: (member_expression object: (call_expression function: (identifier) @_loader) property: (_) @linked)
  (#eq? @_loader "require"))

(assignment_expression
  left: (member_expression) @_target
  right: (object [(shorthand_property_identifier) (pair value: (identifier))] @export)
  (#eq? @_target "module.exports"))

; An entry is linked where it stands directly in a `@linked.module`.
[(object) (object_pattern)] @key.holder
[(shorthand_property_identifier) (shorthand_property_identifier_pattern)] @linked.entry
(pair_pattern key: (property_identifier) @linked.entry value: (identifier) @linked.entry)
(pair
  key: (property_identifier) @linked.entry
  value: [(identifier) @linked.entry (function_expression name: (_) @linked.entry) (class name: (_) @linked.entry)])

(assignment_expression
  left: (member_expression) @_target
  right: [(object) @linked.module (call_expression (arguments (object) @linked.module))]
  (#eq? @_target "module.exports"))

(variable_declarator
  name: (object_pattern) @linked.module
  value: (call_expression function: (identifier) @_loader)
  (#eq? @_loader "require"))

(variable_declarator name: (object_pattern) @linked.module value: (identifier) @member.object)

(call_expression
  function: (member_expression object: (call_expression function: (import)))
  arguments: (arguments (_ (formal_parameters (required_parameter pattern: (object_pattern) @linked.module)))))

(variable_declarator
  name: (array_pattern (object_pattern) @linked.module)
  value: (await_expression (call_expression (arguments (array (call_expression function: (import)))))))

; Declarations

(variable_declarator name: (identifier) @declaration.name) @declaration
(function_declaration name: (_) @declaration.name) @declaration
(generator_function_declaration name: (_) @declaration.name) @declaration
(function_signature name: (_) @declaration.name) @declaration
(class_declaration name: (_) @declaration.name) @declaration
(abstract_class_declaration name: (_) @declaration.name) @declaration
(interface_declaration name: (_) @declaration.name) @declaration
(type_alias_declaration name: (_) @declaration.name) @declaration
(enum_declaration name: (_) @declaration.name) @declaration
(method_definition name: (_) @declaration.name) @declaration
(public_field_definition name: (_) @declaration.name) @declaration
(property_signature name: (property_identifier) @declaration.name @declaration.member) @declaration
(method_signature name: (property_identifier) @declaration.name @declaration.member) @declaration
(assignment_expression left: (member_expression property: (_) @declaration.name)) @declaration
(object_pattern [(shorthand_property_identifier_pattern) @declaration.name (pair_pattern value: (identifier) @declaration.name)])
(object_assignment_pattern left: (shorthand_property_identifier_pattern) @declaration.name)
(array_pattern (identifier) @declaration.name)

(lexical_declaration (variable_declarator) @wrapped) @wrapper
(variable_declaration (variable_declarator) @wrapped) @wrapper
(export_statement declaration: (_) @wrapped) @wrapper
(ambient_declaration (declaration) @wrapped) @wrapper
(decorator) @decorator

(_
  name: (type_identifier) @supertype.of
  [
    (class_heritage (extends_clause value: [(identifier) @supertype (member_expression) @supertype (call_expression function: (_) @supertype)]))
    (class_heritage (implements_clause [(type_identifier) @supertype (nested_type_identifier) @supertype (generic_type name: (_) @supertype)]))
    (extends_type_clause [(type_identifier) @supertype (nested_type_identifier) @supertype (generic_type name: (_) @supertype)])
  ])
(variable_declarator
  name: (identifier) @supertype.of
  value: (class (class_heritage (extends_clause value: [(identifier) (member_expression)] @supertype))))

; Uses

(member_expression object: (_) @member.object property: (_) @member)
(nested_identifier object: (_) @member.object property: (_) @member)
(nested_type_identifier module: (_) @member.object name: (_) @member)

(call_expression function: (_) @call)
(new_expression constructor: (_) @call)
(decorator [(identifier) (member_expression)] @call)

(pair key: (property_identifier) @key)
(pair_pattern key: (property_identifier) @key)
(object (method_definition name: (property_identifier) @key))
[(shorthand_property_identifier) (shorthand_property_identifier_pattern)] @key.shorthand

; A table that nothing gives a type has keys by the thousand, and each would be a slow question.
(program
  (lexical_declaration
    (variable_declarator !type value: [(object) @data (array) @data (as_expression [(object) (array)] @data "const")])))
(export_statement
  (lexical_declaration
    (variable_declarator !type value: [(object) @data (array) @data (as_expression [(object) (array)] @data "const")])))
[(arguments) (formal_parameters) (satisfies_expression) (as_expression (type))] @typed

; Words that are keywords only by their place.
(statement_identifier) @label
[
  "abstract" "accessor" "as" "asserts" "async" "declare" "from" "get" "global" "infer" "is" "keyof" "module"
  "namespace" "of" "override" "readonly" "satisfies" "set" "type" "using" (predefined_type)
] @label

; What happens as a module is loaded, and what conventions are told by.

[(import_specifier) (namespace_import)] @import.item
(import_clause (identifier) @import.item)
(import_statement "type") @import.deferred
(export_statement "type" source: (_)) @import.deferred
[(statement_block) (arrow_function) (type_annotation)] @import.deferred
(import_statement . source: (_)) @effect
(program [(if_statement) (for_statement) (for_in_statement) (while_statement) (try_statement)] @effect)
((program (expression_statement) @effect) (#not-match? @effect "^([\"']|(module\\.)?exports\\b|namespace\\b|[A-Z][A-Za-z]*\\.(prototype|displayName)\\b)"))
(export_statement) @own.export
[(property_signature name: (_) @own.field) (public_field_definition name: (_) @own.field)]
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @own.field)
[(property_signature name: (_) @own.optional "?") (method_signature name: (_) @own.optional "?") (public_field_definition name: (_) @own.optional "?")]
[(for_in_statement "of") (array (spread_element)) (arguments (spread_element))] @own.iteration
(call_expression
  function: (member_expression property: (_) @_name)
  arguments: (arguments . (string) @own.mocked . (_) @own.factory)
  (#any-of? @_name "mock" "doMock" "unstable_mockModule"))
(call_expression
  function: [(identifier) @_spy (member_expression property: (_) @_spy)]
  arguments: (arguments . (_) @own.spied.object . (string) @own.spied)
  (#match? @_spy "^(spyOn|spy|stub|method|getter|setter|replace(Property|Getter|Setter))$"))
[(class_declaration) (abstract_class_declaration) (class body: (_))] @own.class
((call_expression function: (member_expression property: (_) @own.listing) arguments: (arguments . (this) .))
  (#any-of? @own.listing "keys" "entries" "getOwnPropertyNames" "ownKeys"))
(for_in_statement operator: "in" right: (this) @own.listing)
(method_definition name: (property_identifier) @own.method)
(pair key: (property_identifier) @own.method value: [(function_expression) (arrow_function)])
(assignment_expression left: (member_expression property: (_) @own.method) right: [(function_expression) (arrow_function)])

; A choice among modules.
(ternary_expression
  [
    (call_expression arguments: (arguments . (string) @own.option))
    (member_expression object: (call_expression arguments: (arguments . (string) @own.option)))
    (await_expression (call_expression arguments: (arguments . (string) @own.option)))
  ]) @own.conditional
(ternary_expression alternative: (ternary_expression)) @own.conditional
(assignment_expression
  left: (_) @own.loaded.into
  right: [
    (call_expression arguments: (arguments . (string) @own.loaded))
    (member_expression object: (call_expression arguments: (arguments . (string) @own.loaded)))
    (await_expression (call_expression arguments: (arguments . (string) @own.loaded)))
  ]) @own.assignment
(lexical_declaration
  "let"
  (variable_declarator name: (identifier) @own.loaded.into value: (call_expression arguments: (arguments . (string) @own.loaded))))
(variable_declaration
  (variable_declarator name: (identifier) @own.loaded.into value: (call_expression arguments: (arguments . (string) @own.loaded))))
