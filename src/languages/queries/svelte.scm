[(raw_text_expr) (raw_text_each) (raw_text_await)] @embedded.fragment
(snippet_name) @call
(special_block_keyword) @label
