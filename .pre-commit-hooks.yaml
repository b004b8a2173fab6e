- id: linksift
  name: linksift
  description: Find links to missing files and anchors, without using the network.
  entry: linksift check --offline
  language: python
  types_or: [markdown, html]
  require_serial: true

- id: linksift-online
  name: linksift (online)
  description: Find dead links, local and on the web.
  entry: linksift check --cache
  language: python
  types_or: [markdown, html]
  require_serial: true
