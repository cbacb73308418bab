// Grants in plain words.

export interface Needs {
  permissions: Record<string, string[] | boolean | undefined>;
  network?: boolean;
  secrets?: string[];
}

/** What each capability lets its holder do. `{}` stands for what it is granted on. */
export const CAPABILITIES: Record<string, string> = {
  "jobs.read": "See the jobs of {}",
  "jobs.cancel": "Cancel and retry the jobs of {}",
  "documents.read": "Read the documents of {}",
  "documents.insert": "Add documents to {}",
  "documents.update": "Change the documents of {}",
  "documents.delete": "Delete the documents of {}",
  "documents.*": "Read, add, change and delete the documents of {}",
  "files.read": "Read the files of {}",
  "files.write": "Write the files of {}",
  "files.delete": "Delete the files of {}",
  "files.*": "Read, write and delete the files of {}",
  run: "Run {}",
  publish: "Publish messages on {}",
  receive: "Receive messages on {}",
  sequences: "Submit sequences of actions",
  queues: "Configure queues",
  approvals: "Answer approvals",
  "audit.read": "Read the audit log",
};

const OF_APPS: Record<string, string> = {
  ...CAPABILITIES,
  actions: "Call the actions {}",
  targets: "Act only on {}",
  states: "Read the states of {}",
  events: "Wait for the events {}",
  apis: "Use the tools of the APIs {}",
  tools: "Of those, use only {}",
  nodes: "Run steps on the nodes tagged {}",
  models: "Ask AI models",
  approvals: "Ask people for approval",
};

export function grantInWords(capability: string, target: string): string {
  const everything = /^(jobs|documents|files)\./.test(capability) ? "every app" : "anything";
  const place = target === "*" ? everything : target.replace(/^app:/, "the app ");
  return (CAPABILITIES[capability] ?? capability).replace("{}", () => place);
}

/** All that an app's manifest lets it do, a sentence each. */
export function permissionsInWords({ permissions, network, secrets }: Needs): string[] {
  const say = (name: string, place: string) => (OF_APPS[name] ?? name).replace("{}", () => place);
  const sentences = Object.entries(permissions).flatMap(([name, granted]) => {
    if (!Array.isArray(granted)) return granted ? [say(name, "")] : [];
    if (name === "app") return granted.map((each) => say(each, "this app"));
    if (name === "pipeline") return granted.map((each) => say(each, "the runs that it is part of"));
    const places = granted.map((each) => (each === "*" ? "(all)" : each)).join(", ");
    return places || name === "targets" ? [say(name, places || "(nothing)")] : [];
  });
  if (network) sentences.push("Reach the internet and your network");
  if (secrets?.length) sentences.push(`Read its secrets ${secrets.join(", ")}`);
  return sentences;
}
