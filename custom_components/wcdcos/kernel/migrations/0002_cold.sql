-- The batch that a job was given to; a batch's own id. See process/workers/batches.py.
ALTER TABLE jobs ADD COLUMN batch INTEGER;
-- The result that its batch had for it after it was cancelled, which a retry gives.
ALTER TABLE jobs ADD COLUMN batch_result TEXT;

-- The words of its documents with a higher number may be missing or outdated. NULL if none are.
ALTER TABLE collections ADD COLUMN indexed_to INTEGER;
-- Words now begin with the id of their collection.
UPDATE collections SET indexed_to = 0 WHERE settings ->> 'search' IS NOT NULL;
