(comment) @comment
((comment) @comment.directive (#match? @comment.directive "^#!"))
(string) @string
(interpolation expression: (_) @code)
(format_expression expression: (_) @code)

[(import_statement) (import_from_statement) (future_import_statement)] @import
(import_from_statement module_name: (_) @import.path)
(future_import_statement "__future__" @import.path)
(wildcard_import) @import.all @own.imported
(import_statement name: (_) @own.imported @import.item)
(import_statement name: (dotted_name . (identifier) @import.binding))
(import_from_statement name: (_) @own.imported @import.item)
(future_import_statement name: (_) @own.imported)
(aliased_import name: (_) @import.name alias: (_) @import.alias)

(function_definition name: (_) @declaration.name) @declaration
(class_definition name: (_) @declaration.name) @declaration
(type_alias_statement left: (type [(identifier) @declaration.name (generic_type (identifier) @declaration.name)])) @declaration
(assignment
  left: [
    (identifier) @declaration.name
    (attribute attribute: (_) @declaration.name)
    (pattern_list (identifier) @declaration.name)
  ]) @declaration
(decorator) @decorator
(class_definition
  name: (_) @supertype.of
  superclasses: (argument_list [(identifier) @supertype (attribute) @supertype (subscript value: (_) @supertype)]))
(module (_) @own.statement)
(module (expression_statement (string)) @own.docstring)
(module [(function_definition) (class_definition) (decorated_definition)] @own.definition)

(assignment
  left: (identifier) @declaration.name
  right: (call
    function: [(identifier) @_maker (attribute attribute: (_) @_maker)]
    arguments: (argument_list (string (string_content) @declaration.echo)))
  (#match? @_maker "^(TypeVar(Tuple)?|ParamSpec|NewType|NamedTuple|namedtuple|TypedDict|(Int|Str)?Enum)$"))

(attribute object: (_) @member.object attribute: (_) @member)
(member_type (_) @member.object (identifier) @member)
(dotted_name (identifier) @member.object . (identifier) @member)
(call function: (_) @call)
(decorator [(identifier) (attribute)] @call)

; A keyword argument that `**kwargs` takes resolves to nothing.
(keyword_argument name: (_) @label)
["match" "case" "type"] @label

; What conventions are told by.
(function_definition name: (_) @own.name parameters: (_) @own.parameters) @own.function
(class_definition name: (_) @own.name) @own.class
((attribute attribute: (_) @own.listing) (#eq? @own.listing "__dict__"))
((call function: [(identifier) @own.listing (attribute attribute: (_) @own.listing)] arguments: (argument_list (_)))
  (#any-of? @own.listing "vars" "dir" "getmembers" "asdict"))
((function_definition name: (_) @own.listing)
  (#any-of? @own.listing "__getattr__" "__getattribute__" "__setattr__" "__delattr__"))
(parameters
  [
    (identifier) @own.parameter
    (typed_parameter . (identifier) @own.parameter)
    (default_parameter name: (_) @own.parameter @own.defaulted)
    (typed_default_parameter name: (_) @own.parameter @own.defaulted)
  ])
(call function: (_) @own.callee arguments: (argument_list) @own.arguments) @own.call
(argument_list (_) @own.argument)
(keyword_argument name: (_) @own.keyword)
(dictionary_splat) @own.splat
(type) @own.annotation
[(if_statement) (try_statement) (match_statement)] @own.branching
[(pair key: (string) @own.key) (assignment left: (subscript subscript: (string) @own.key))]

; What happens as a module is loaded.
(function_definition body: (_) @import.deferred)
((if_statement condition: (_) @_condition consequence: (_) @import.deferred) (#match? @_condition "TYPE_CHECKING$|^__name__"))
(expression_statement [(call) (await) (augmented_assignment) (assignment left: [(attribute) (subscript)])] @effect)
((decorator) @effect
  (#not-match? @effect "^@([a-z_]+\\.)*(dataclass|overload|final|runtime_checkable|total_ordering|unique|(async)?contextmanager|(lru_)?cache|(cached_)?property|(static|class|abstract)method|setter|wraps|override|fixture|mark)\\b"))
