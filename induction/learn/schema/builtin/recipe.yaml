# A recipe, after schema.org/Recipe.
# `induction schemas NAME > my.yaml` gives a copy to change. docs/schemas.md explains the keys.
needs: [ingredients, prep_time, cook_time, total_time, servings]
schema:
  name: text
  ingredients: {many: true}
  instructions: {many: true, optional: true}
  servings: {optional: true}
  prep_time: {optional: true}
  cook_time: {optional: true}
  total_time: {optional: true}
  author: {optional: true}
  published: {type: day, optional: true}
  category: {many: true, optional: true}
  cuisine: {optional: true}
  calories: {optional: true}
  rating: {type: number, optional: true}
  image: {type: url, optional: true}
  description: {optional: true}
  link:
    type: url
    optional: true
    rules:
      - xpath: //link[@rel="canonical"][starts-with(@href, "http")]/@href
      - xpath: //meta[@property="og:url"][starts-with(@content, "http")]/@content
