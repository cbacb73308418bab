config_subentries:
  connection:
    entry_type: Connection
    initiate_flow:
      user: Add a connection
      reconfigure: Change the connection
    step:
      user:
        title: Add a connection
        description: Give an app its login to a bank, a mailbox or another service.
        data:
          kind: Connect
        data_description:
          kind: The app, and the kind of service that it is to log in to.
      connect:
        title: "{name}"
        description: "{notes}"
        # A field that is not listed here is labelled with its name.
        data: &labels
          address: Address
          api_key: API key
          application_id: Application id
          bank: Bank
          certificate: Certificate
          country: Country
          folders: Folders
          host: Host
          password: Password
          port: Port
          private_key: Private key
          redirect_url: Redirect URL
          server: Server
          setup_token: Setup token
          start_date: Start date
          token: Token
          username: Username
    error: &errors
      refused: That did not work. The cause is shown above.
    abort:
      not_running: &not_running wcdcOS or the app is not running. Try again in a moment, or see Repairs.
      reconfigure_successful: The connection is saved.

issues:
  connection_needs_user:
    title: "{title} needs you"
    fix_flow:
      step:
        connect:
          title: "{title} needs you"
          description: "The app {app} reports: {cause}\n\n{notes}"
          data: *labels
      error: *errors
      abort:
        not_running: *not_running
