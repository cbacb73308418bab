actions:
  get_notes:
    name: Get notes
    description: Returns the notes that agents keep for you.
    icon: mdi:note-text-outline
    fields:
      agent:
        name: Agent
        description: Only the notes of this agent.
        example: house.butler
        selector: {text: {}}
  set_note:
    name: Set note
    description: Adds or changes one of the notes that an agent keeps for you.
    icon: mdi:note-edit-outline
    fields:
      agent:
        name: Agent
        description: The agent that keeps the note.
        required: true
        example: house.butler
        selector: {text: {}}
      topic:
        name: Topic
        description: A short name for the note. A note on the same topic is replaced.
        required: true
        example: tea
        selector: {text: {}}
      note:
        name: Note
        description: Up to 500 characters.
        required: true
        example: Likes oolong.
        selector: {text: {multiline: true}}
  delete_note:
    name: Delete note
    description: Deletes one of the notes that an agent keeps for you.
    icon: mdi:note-remove-outline
    fields:
      agent:
        name: Agent
        description: The agent that keeps the note.
        required: true
        example: house.butler
        selector: {text: {}}
      topic:
        name: Topic
        description: The note's topic.
        required: true
        example: tea
        selector: {text: {}}
