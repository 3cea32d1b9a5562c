# A home for sale or to let, after schema.org/RealEstateListing and Accommodation.
# `induction schemas NAME > my.yaml` gives a copy to change. docs/schemas.md explains the keys.
needs: [bedrooms, bathrooms, rooms, floor_size]
schema:
  title: text
  price: {type: price, end: low, optional: true}
  price_max: {type: price, end: high, of: price, optional: true}
  currency: {type: currency, of: price, optional: true}
  price_period: {type: period, of: price, optional: true}
  address: {aliases: [location], optional: true}
  property_type: {optional: true}
  bedrooms: {type: integer, optional: true}
  bathrooms: {type: number, optional: true}
  rooms: {type: number, optional: true}
  # As shown, with its unit.
  floor_size: {optional: true}
  year_built: {type: integer, optional: true}
  agent: {optional: true}
  images: {type: url, many: true, optional: true}
  description: {optional: true}
  link:
    type: url
    optional: true
    rules:
      - xpath: //link[@rel="canonical"][starts-with(@href, "http")]/@href
      - xpath: //meta[@property="og:url"][starts-with(@content, "http")]/@content
