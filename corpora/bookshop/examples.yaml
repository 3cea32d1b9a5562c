# Values typed as three pages show them. null says that the page has no such value.
examples:
  - page: 0001.html
    fields:
      title: The Glass Cartographer
      author: [Hugo Ashgrove]
      publisher: Wicket Lane
      published: 9 July 2015
      isbn: "9781635509472"
      price: £15.00
  - page: 0002.html
    fields:
      title: The Winter Harbour
      author: [Greta Møllerup, Ulla Thornquist, Jonas Iverstone]
      publisher: Northlight Books
      published: 22 August 2009
      isbn: "9781572795051"
      price: £22.50
  - page: 0003.html
    fields:
      title: Last Almanac
      author: [Jonas Everleigh]
      publisher: null
      published: 13 March 2014
      isbn: "9781675773871"
      price: null
