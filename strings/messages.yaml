actions:
  publish_message:
    name: Publish message
    description: Publishes a message on a channel, or sends it to one job.
    icon: mdi:send-outline
    fields:
      channel:
        name: Channel
        description: The channel's name. A job's own channel is "process:" and its id.
        required: true
        example: garden.rain
        selector: {text: {}}
      message:
        name: Message
        description: Any value.
        example: '{"millimetres": 4}'
        selector: {object: {}}
  get_interfaces:
    name: Get interfaces
    description: Returns the unfinished jobs that accept messages, and which messages each accepts.
    icon: mdi:connection
    fields:
      channel:
        name: Channel
        description: Only the job that has this channel.
        example: process:j42
        selector: {text: {}}
