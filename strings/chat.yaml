config_subentries:
  telegram_chat:
    entry_type: Telegram chat
    initiate_flow: {user: Tie a Telegram chat to a user, reconfigure: Change the Telegram chat}
    error: {invalid: "{cause}"}
    abort:
      reconfigure_successful: The Telegram chat was changed.
      no_bot: Add the integration "Telegram bot" first, with polling or webhooks, and allow the chat there.
      no_agent: No agent can be talked to yet. Make one in the builder of the wcdcOS panel, such as the house assistant.
    step:
      user: &form
        title: Telegram chat
        description: Whoever writes in this chat talks to the agent as the user, and answers requests for approval as them.
        data:
          name: Name
          bot: Bot
          chat_id: Chat id
          user: User
          agent: Agent
          all_approvals: Send every request for approval
        data_description:
          name: What this entry is called.
          bot: It must receive messages, by polling or webhooks.
          chat_id: Of a private chat that is among the bot's allowed chat ids. It gets a first message now.
          user: Whose conversations, notes and rights the chat has.
          agent: The user must be allowed to run it.
          all_approvals: All that the user may answer. Otherwise, only those of this agent.
      reconfigure: *form
