api: 1
name: lab
memory: 128
node_requirements: [defusedxml]
permissions:
  app: [files.*]
  nodes: [gpu, rare]
exports:
  remotely: {}
  patiently: {}
  hastily: {}
  typed: {}
  files: {}
  stubborn: {}
  misused: {}
