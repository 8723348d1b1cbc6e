; Text among the tags names nothing.
(jsx_text) @comment

(jsx_opening_element name: (_) @call)
(jsx_self_closing_element name: (_) @call)
