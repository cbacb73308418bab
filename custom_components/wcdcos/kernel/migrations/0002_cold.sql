-- The batch that a job was given to; a batch's own id. See process/workers/batches.py.
ALTER TABLE jobs ADD COLUMN batch INTEGER;
-- The result that its batch had for it after it was cancelled, which a retry gives.
ALTER TABLE jobs ADD COLUMN batch_result TEXT;
