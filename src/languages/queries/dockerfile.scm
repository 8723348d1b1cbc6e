(comment) @comment
[(double_quoted_string) (single_quoted_string) (json_string)] @string

(source_file (_) @own.instruction)
(from_instruction (image_spec) @own.stage !as)
(from_instruction as: (_) @own.stage)
(arg_instruction name: (_) @own.variable)
(env_pair name: (_) @own.variable)
