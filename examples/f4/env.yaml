profiles:
  html:
    username: example-html
  markdown:
    username: example-markdown
