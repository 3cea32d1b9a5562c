# A thing for sale, after schema.org/Product and Offer.
# `induction schemas NAME > my.yaml` gives a copy to change. docs/schemas.md explains the keys.
needs: [price, sku, gtin]
schema:
  name: text
  # The price to pay. Of a range, its low end.
  price: {type: price, end: low}
  price_max: {type: price, end: high, of: price, optional: true}
  regular_price: {type: price, end: low, optional: true}
  currency: {type: currency, of: price, optional: true}
  availability: {type: availability, optional: true}
  brand: {optional: true}
  sku: {optional: true}
  gtin: {aliases: [isbn], optional: true}
  category: {many: true, optional: true}
  images: {type: url, many: true, optional: true}
  rating: {type: number, optional: true}
  review_count: {type: integer, aliases: [rating_count], optional: true}
  description: {optional: true}
  variants:
    many: true
    optional: true
    fields:
      name: text
      sku: text
      size: text
      color: text
      price: price
      availability: availability
  link:
    type: url
    optional: true
    rules:
      - xpath: //link[@rel="canonical"][starts-with(@href, "http")]/@href
      - xpath: //meta[@property="og:url"][starts-with(@content, "http")]/@content
