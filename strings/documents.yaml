shared_fields:
  document_collection:
    name: Collection
    description: The collection's name. A collection exists from its first document on.
    required: true
    example: plants
    selector: {text: {}}
  document_id:
    name: ID
    description: The document's id within its collection.
    required: true
    example: fern
    selector: {text: {}}
  if_version:
    name: If version
    description: Fail unless the document still has this version, as a read gave it. 0 means that it must not exist.
    selector: {number: {min: 0, mode: box}}

actions:
  get_document:
    name: Get document
    description: Returns a document, or null if there is none, and its version.
    icon: mdi:file-document-outline
    fields:
      collection: {use: document_collection}
      id: {use: document_id}
      scope: {use: scope}
  get_documents:
    name: Get documents
    description: Returns a page of the documents that match, and how many match in all.
    icon: mdi:file-document-multiple-outline
    fields:
      collection: {use: document_collection}
      where:
        name: Where
        description: Fields, each with the value that it must have or with comparisons.
        example: '{"room": "hall"}'
        selector: {object: {}}
      search:
        name: Search
        description: Words that a document must hold. Case and accents do not matter.
        selector: {text: {}}
      order_by:
        name: Order by
        description: The fields to sort by. A minus sign before a field reverses the order.
        example: "-height"
        selector: {text: {multiple: true}}
      limit: {use: limit}
      cursor: {use: cursor}
      scope: {use: scope}
  put_document:
    name: Put document
    description: Stores a document, in place of any that has its id.
    icon: mdi:content-save-outline
    fields:
      collection: {use: document_collection}
      id: {use: document_id}
      data:
        name: Data
        description: All of the document's fields.
        required: true
        example: '{"room": "hall", "height": 40}'
        selector: {object: {}}
      if_version: {use: if_version}
      scope: {use: scope}
  update_document:
    name: Update document
    description: Sets some fields of a document or adds to its numbers, and leaves the rest as it is.
    icon: mdi:file-document-edit-outline
    fields:
      collection: {use: document_collection}
      id: {use: document_id}
      data:
        name: Data
        description: The fields to set.
        example: '{"room": "kitchen"}'
        selector: {object: {}}
      increment:
        name: Increment
        description: Fields, each with the amount to add. A missing field or document starts at 0.
        example: '{"waterings": 1}'
        selector: {object: {}}
      if_version: {use: if_version}
      scope: {use: scope}
  delete_document:
    name: Delete document
    description: Deletes a document, and returns it or null.
    icon: mdi:file-document-remove-outline
    fields:
      collection: {use: document_collection}
      id: {use: document_id}
      if_version: {use: if_version}
      scope: {use: scope}
  insert_new_documents:
    name: Insert new documents
    description: Stores those documents whose id is new, and returns these ids.
    icon: mdi:file-document-plus-outline
    fields:
      collection: {use: document_collection}
      documents:
        name: Documents
        description: A list of documents, each with an id.
        required: true
        example: '[{"id": "fern", "room": "hall"}]'
        selector: {object: {}}
      scope: {use: scope}
