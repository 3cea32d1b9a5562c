# Something that happens at a time and a place, after schema.org/Event.
# `induction schemas NAME > my.yaml` gives a copy to change. docs/schemas.md explains the keys.
needs: [start_date, venue]
schema:
  name: text
  start_date: date
  end_date: {type: date, optional: true}
  venue: {optional: true}
  address: {optional: true}
  organizer: {optional: true}
  performers: {many: true, optional: true}
  price: {type: price, end: low, optional: true}
  price_max: {type: price, end: high, of: price, optional: true}
  currency: {type: currency, of: price, optional: true}
  category: {many: true, optional: true}
  image: {type: url, optional: true}
  description: {optional: true}
  link:
    type: url
    optional: true
    rules:
      - xpath: //link[@rel="canonical"][starts-with(@href, "http")]/@href
      - xpath: //meta[@property="og:url"][starts-with(@content, "http")]/@content
