(comment) @comment
[(double_quote_scalar) (single_quote_scalar)] @string
(anchor_name) @own.anchor

(document (block_node (block_mapping (block_mapping_pair key: (_) @own.key value: (flow_node) @own.value))))
