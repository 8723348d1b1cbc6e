(comment) @comment
[(double_quote_scalar) (single_quote_scalar)] @string
(anchor_name) @own.anchor
