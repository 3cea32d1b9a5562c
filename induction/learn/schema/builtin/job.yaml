# A job advert, after schema.org/JobPosting. Its description is the row's `text`.
# `induction schemas NAME > my.yaml` gives a copy to change. docs/schemas.md explains the keys.
needs: [company, salary, salary_min, employment_type]
schema:
  title: text
  company: {optional: true}
  location: {optional: true}
  # As shown, since only that says whether it is for an hour or a year.
  salary: {optional: true}
  salary_min: {type: price, end: low, of: salary, optional: true}
  salary_max: {type: price, end: high, of: salary, optional: true}
  currency: {type: currency, of: salary, optional: true}
  salary_period: {type: period, of: salary, optional: true}
  employment_type: {optional: true}
  date_posted: {type: day, optional: true}
  valid_through: {type: day, optional: true}
  experience: {optional: true}
  skills: {many: true, optional: true}
  link:
    type: url
    optional: true
    rules:
      - xpath: //link[@rel="canonical"][starts-with(@href, "http")]/@href
      - xpath: //meta[@property="og:url"][starts-with(@content, "http")]/@content
