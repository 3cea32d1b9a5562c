# A news story or a blog's post, after schema.org/Article. Its body is the row's `text`.
# `induction schemas NAME > my.yaml` gives a copy to change. docs/schemas.md explains the keys.
needs: [published, author]
schema:
  title: text
  author: {optional: true}
  published: {type: day, optional: true}
  modified: {type: day, optional: true}
  language: {type: language, optional: true}
  section: {optional: true}
  tags: {many: true, optional: true}
  description: {optional: true}
  image: {type: url, optional: true}
  canonical_url:
    type: url
    optional: true
    rules:
      - xpath: //link[@rel="canonical"][starts-with(@href, "http")]/@href
      - xpath: //meta[@property="og:url"][starts-with(@content, "http")]/@content
