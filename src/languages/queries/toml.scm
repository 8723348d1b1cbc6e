(comment) @comment
[(string) (quoted_key)] @string
(pair . (_) @own.key) @own.pair
