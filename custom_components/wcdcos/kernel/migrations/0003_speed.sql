-- The search index keeps no copy of the words. Each collection's next search fills it again.
DROP TABLE document_words;
CREATE VIRTUAL TABLE document_words USING fts5(
    words, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2');
UPDATE collections SET indexed_to = 0 WHERE settings ->> 'search' IS NOT NULL;
