format: 1
site: bookshop
version: 2
hosts: [inkwell.example]
templates:
- name: book
  marks:
  - //section[has-class("pdp__story")]/div[has-class("prose")]
  - //div[has-class("pdp__info")]/section[has-class("pdp__story")]
  - //header/h1[has-class("pdp__name")]
  - //div[has-class("pdp__info")]/section[has-class("specs")]
  - //section[has-class("specs")]/div[has-class("spec")]
  - //article[has-class("pdp")]/div[has-class("pdp__info")]
  unless:
  - //div[has-class("book")]/div[has-class("description")]
  - //div[has-class("book")]/table[has-class("details")]
  - //td[@id="content"]/div[has-class("book")]
  title:
  - xpath: //h1[has-class("pdp__name")]
  content:
    keep:
    - //section[has-class("pdp__story")]
    most: 3
    drop_lines: [Synopsis]
  fields:
  - name: title
    rules:
    - xpath: //td[@id="content"]/div[@class="book"]/h1
    - xpath: //h1
    profile: {pages: 20, fill: 1.0, length: [11, 21], shapes: [a], always: true, firm: [length, words], samples: [Crooked Bridge, Last Almanac, The Winter Harbour]}
  - name: author
    rules:
    - xpath: //span[@class="spec__data"]/a[contains(@href, "index.html?by=")]
    - xpath: //div[@class="spec"]//a[contains(@href, "index.html?by=")]
    many: true
    profile: {pages: 20, fill: 1.0, length: [11, 18], shapes: [a], always: true, firm: [length, words], samples: [Priya Thornquist, Tamsin Dunmarsh, Jonas Everleigh]}
  - name: publisher
    rules:
    - xpath: //div[@class="spec"]/span[normalize-space()="Imprint"]/following-sibling::node()[self::* or normalize-space()][1][self::span]
    profile: {pages: 20, fill: 0.85, length: [11, 16], shapes: [a, a & a], firm: [length], samples: [Lantern House, Northlight Books, Tern Editions]}
  - name: published
    rules:
    - xpath: //div[@class="spec"]/span[normalize-space()="Release date"]/following-sibling::node()[self::* or normalize-space()][1][self::span]
    profile: {pages: 20, fill: 1.0, length: [10, 10], shapes: [9-9-9], always: true, firm: [length, digits, shape], samples: ['2003-08-24', '2014-03-13', '2009-08-22']}
  - name: isbn
    rules:
    - xpath: //div[@class="spec"]/span[normalize-space()="ISBN-13"]/following-sibling::node()[self::* or normalize-space()][1][self::span]
    - xpath: //div[@class="spec"]
      after: '-13'
    profile: {pages: 20, fill: 1.0, length: [13, 13], shapes: ['9'], always: true, firm: [length, digits, shape], samples: ['9781799205500', '9781675773871', '9781572795051']}
  - name: price
    rules:
    - xpath: //div[@class="spec"]/span[normalize-space()="Our price"]/following-sibling::node()[self::* or normalize-space()][1][self::span]
    profile: {pages: 20, fill: 0.85, length: [5, 6], shapes: [£9], firm: [length, digits], samples: [£27.50, £22.50, £20.99]}
  baseline:
    pages: 27
    matched: [39, 39]
    own_text: 512
    titles: 27
    text_length: [288, 475, 717]
    address: https inkwell example html
    known: {0030.html: Crooked Bridge, 0003.html: Last Almanac, 0002.html: The Winter Harbour, 0036.html: Last Island}
    fields:
      title:
        look: {pages: 27, filled: 27, distinct: 27, length: 17, shapes: {a: 27}, digits: 0.0, dates: 0.0, words: the last winter island clockmaker midnight lantern garden silent crooked bridge almanac harbour glass tide borrowed hollow cartographer paper orchard}
        setting: {caption: shelf, suffix: synopsis, tags: h1 header div, names: pdp name info, region: pdp shell app theme, offset: 0, echo: 1.0}
        known: {0030.html: Crooked Bridge, 0003.html: Last Almanac, 0002.html: The Winter Harbour, 0036.html: Last Island}
      author:
        look: {pages: 27, filled: 27, distinct: 26, length: 14, shapes: {a: 27}, digits: 0.0, dates: 0.0, words: møllerup farid renée northcote fenwright pellow thornquist dunmarsh iverstone wren elin noor tamsin jonas greta ulla kezia imke galloran ada}
        setting: {caption: written by, tags: a span div, names: spec data, region: specs pdp info shell, offset: 5, echo: 0.0}
        symptoms: {words: 1}
        known: {0030.html: Priya Thornquist | Tamsin Dunmarsh, 0003.html: Jonas Everleigh, 0002.html: Greta Møllerup | Ulla Thornquist | Jonas Iverstone, 0036.html: Farid Iverstone}
      publisher:
        look: {pages: 27, filled: 23, distinct: 6, length: 13, shapes: {a: 18, a & a: 5}, digits: 0.0, dates: 0.0, words: tern editions heron finch lantern house northlight books marrow press wicket lane}
        setting: {caption: imprint, suffix: release, tags: span div section, names: spec data specs, region: pdp info shell app, offset: 8, echo: 0.0}
        known: {0030.html: Lantern House, 0002.html: Northlight Books, 0036.html: Tern Editions}
      published:
        look: {pages: 27, filled: 27, distinct: 27, length: 10, shapes: {9-9-9: 27}, digits: 1.0, dates: 1.0}
        setting: {caption: release date, suffix: isbn, tags: span div section, names: spec data specs, region: pdp info shell app, offset: 10, echo: 0.0}
        known: {0030.html: '2003-08-24', 0003.html: '2014-03-13', 0002.html: '2009-08-22', 0036.html: '2015-01-08'}
      isbn:
        look: {pages: 27, filled: 27, distinct: 27, length: 13, shapes: {'9': 27}, digits: 1.0, dates: 0.0}
        setting: {caption: isbn 13, suffix: page, tags: span div section, names: spec data specs, region: pdp info shell app, offset: 12, echo: 0.0}
        known: {0030.html: '9781799205500', 0003.html: '9781675773871', 0002.html: '9781572795051', 0036.html: '9781485777380'}
      price:
        look: {pages: 27, filled: 23, distinct: 22, length: 6, shapes: {£9: 23}, digits: 1.0, dates: 0.0}
        setting: {caption: our price, suffix: buy, tags: span div section, names: spec data specs, region: pdp info shell app, offset: 18, echo: 0.0}
        known: {0030.html: £27.50, 0002.html: £22.50, 0036.html: £20.99}
- name: shelf
  marks:
  - //section[has-class("tiles")]/div[has-class("tile")]
  - //div[has-class("tile")]/div[has-class("tile__name")]
  - //div[has-class("tile")]/div[has-class("tile__who")]
  - //div[has-class("tile")]/em[has-class("tile__cost")]
  unless:
  - //td[@id="content"]/ul[has-class("products")]
  - //td[@id="content"]/div[has-class("pager")]
  - //li[has-class("product")]/span[has-class("by")]
  title:
  - xpath: //h1
  content:
    keep:
    - //section[has-class("tiles")]
    most: 3
  records:
  - each: //div[has-class("tile")]
    fields:
    - name: title
      rules:
      - xpath: div[@class="tile__name"]/a
      profile: {pages: 36, fill: 1.0, length: [11, 22], shapes: [a], always: true, firm: [length, words], samples: [The Last Choir, The Paper Orchard, Hollow Cartographer]}
    - name: author
      rules:
      - xpath: div[@class="tile__who"]
      profile: {pages: 36, fill: 1.0, length: [11, 18], shapes: [a], always: true, firm: [length, words], samples: [Hugo Pellow, Elin Larkfield, Renée Northcote]}
    - name: price
      rules:
      - xpath: em[@class="tile__cost"]
      profile: {pages: 36, fill: 0.861, length: [5, 6], shapes: [£9], firm: [length, digits, shape], samples: [£20.50, £17.50, £6.99]}
    - name: url
      rules:
      - xpath: div[@class="tile__name"]/a/@href
      format: {type: url}
      profile: {pages: 36, fill: 1.0, length: [9, 9], shapes: [9.a], always: true, samples: [0025.html, 0026.html, 0027.html]}
    - name: image
      rules:
      - xpath: img/@src
      format: {type: url}
      profile: {pages: 36, fill: 1.0, length: [28, 28], shapes: ['a?a=9'], always: true, samples: ['cover.svg?isbn=9781119771524', 'cover.svg?isbn=9781239649604', 'cover.svg?isbn=9781169348400']}
    always: true
  baseline:
    pages: 3
    matched: [39, 39]
    own_text: 413
    titles: 3
    text_length: [434, 441, 446]
    stock: 0c4b5f 10f94f 6e9e70 b4e932 b99ff7
    captions: shelves
    address: https inkwell example shelf html
    known: {shelf-3.html: 'All books, shelf 3', shelf-2.html: 'All books, shelf 2', index.html: 'All books, shelf 1'}
    fields:
      records:
        look: {pages: 3, filled: 3, count: 12}
      records.title:
        look: {pages: 36, filled: 36, distinct: 36, length: 17, shapes: {a: 36}, digits: 0.0, dates: 0.0, words: the last glass winter paper hollow cartographer amber harbour silent almanac crooked bridge borrowed garden midnight lantern salt archive tide}
        setting: {tags: a div div, names: tile name, region: tiles shell app theme, offset: 0, echo: 0.0}
      records.author:
        look: {pages: 36, filled: 36, distinct: 34, length: 14, shapes: {a: 36}, digits: 0.0, dates: 0.0, words: møllerup pellow fenwright noor hugo renée northcote ada thornquist wren farid kestrell quillfeather elin tamsin jonas imke bellwether ashgrove greta}
        setting: {tags: div div section, names: tile who tiles, region: shell app theme, offset: 1, echo: 0.0}
        symptoms: {words: 2}
      records.price:
        look: {pages: 36, filled: 31, distinct: 28, length: 6, shapes: {£9: 31}, digits: 1.0, dates: 0.0}
        setting: {tags: em div section, names: tile cost tiles, region: shell app theme, offset: 2, echo: 0.0}
      records.url:
        look: {pages: 36, filled: 36, distinct: 36, length: 9, shapes: {9.a: 36}, digits: 0.5, dates: 0.0, words: html}
        setting: {tags: '@href a div div', names: tile name, region: tiles shell app theme, echo: 0.0}
      records.image:
        look: {pages: 36, filled: 36, distinct: 36, length: 28, shapes: {'a?a=9': 36}, digits: 0.52, dates: 0.0, words: cover svg isbn}
        setting: {tags: '@src img div section', names: tile tiles, region: shell app theme, echo: 0.0}
- name: book
  marks:
  - //div[has-class("book")]/div[has-class("description")]
  - //div[has-class("book")]/table[has-class("details")]
  - //td[@id="content"]/div[has-class("book")]
  - //td[@id="content"]/div[has-class("related")]
  - //div[has-class("related")]/ul[has-class("products")]
  - //table[has-class("details")]/tr/td[not(has-class("k"))]
  title:
  - xpath: //h1
  content:
    keep:
    - //div[has-class("description")]
    most: 3
  fields:
  - name: title
    rules:
    - xpath: //td[@id="content"]/div[@class="book"]/h1
    - xpath: //h1
    profile: {pages: 36, fill: 1.0, length: [11, 22], shapes: [a], always: true, firm: [length, words], samples: [The Glass Cartographer, The Winter Harbour, Last Almanac]}
  - name: author
    rules:
    - xpath: //table[@class="details"]//td[normalize-space()="Author:"]/following-sibling::*[1][self::td]/a[contains(@href, "index.html?by=")]
    - xpath: //td[@id="content"]//td[normalize-space()="Author:"]/following-sibling::*[1][self::td]
      split: ','
    many: true
    profile: {pages: 36, fill: 1.0, length: [11, 18], shapes: [a], always: true, firm: [length, words], samples: [Hugo Ashgrove, Greta Møllerup, Ulla Thornquist]}
  - name: publisher
    rules:
    - xpath: //table[@class="details"]//td[normalize-space()="Publisher:"]/following-sibling::*[1][self::td]
    profile: {pages: 36, fill: 0.806, length: [11, 16], shapes: [a, a & a], firm: [length, words], samples: [Wicket Lane, Northlight Books, Lantern House]}
  - name: published
    rules:
    - xpath: //table[@class="details"]//td[normalize-space()="Published:"]/following-sibling::*[1][self::td]
    - xpath: //td[@id="content"]//td[normalize-space()="Published:"]/following-sibling::*[1][self::td]
    profile: {pages: 36, fill: 1.0, length: [11, 17], shapes: [9 a 9], always: true, firm: [length, digits, shape], samples: [9 July 2015, 22 August 2009, 13 March 2014]}
  - name: isbn
    rules:
    - xpath: //table[@class="details"]//td[normalize-space()="ISBN:"]/following-sibling::*[1][self::td]
    - xpath: //td[@id="content"]//td[normalize-space()="ISBN:"]/following-sibling::*[1][self::td]
    profile: {pages: 36, fill: 1.0, length: [13, 13], shapes: ['9'], always: true, firm: [length, digits, shape], samples: ['9781635509472', '9781572795051', '9781675773871']}
  - name: price
    rules:
    - xpath: //table[@class="details"]//td[normalize-space()="Price:"]/following-sibling::*[1][self::td]
    profile: {pages: 36, fill: 0.861, length: [5, 6], shapes: [£9], firm: [length, digits, shape], samples: [£15.00, £22.50, £27.50]}
  baseline:
    pages: 36
    matched: [39, 39]
    own_text: 505
    titles: 36
    text_length: [288, 470, 717]
    captions: author | format | isbn | pages | price | published | publisher
    address: https inkwell example html
    known: {0001.html: The Glass Cartographer, 0002.html: The Winter Harbour, 0003.html: Last Almanac, 0030.html: Crooked Bridge}
    fields:
      title:
        look: {pages: 36, filled: 36, distinct: 36, length: 17, shapes: {a: 36}, digits: 0.0, dates: 0.0, words: the glass winter last cartographer harbour almanac crooked bridge borrowed garden midnight lantern salt clockmaker amber island hollow tide silent}
        setting: {caption: fiction, suffix: author, tags: h1 div td, names: book content, region: layout, offset: 0, echo: 1.0}
        known: {0001.html: The Glass Cartographer, 0002.html: The Winter Harbour, 0003.html: Last Almanac, 0030.html: Crooked Bridge}
      author:
        look: {pages: 36, filled: 36, distinct: 35, length: 14, shapes: {a: 36}, digits: 0.0, dates: 0.0, words: møllerup northcote thornquist fenwright wren pellow farid quillfeather noor renée hugo ashgrove ulla jonas iverstone tamsin dunmarsh ada elin imke}
        setting: {caption: author, tags: a td tr, region: details book content, offset: 2, echo: 0.0}
        symptoms: {words: 2}
        known: {0001.html: Hugo Ashgrove, 0002.html: Greta Møllerup | Ulla Thornquist | Jonas Iverstone, 0003.html: Jonas Everleigh, 0030.html: Priya Thornquist | Tamsin Dunmarsh}
      publisher:
        look: {pages: 36, filled: 29, distinct: 6, length: 13, shapes: {a: 21, a & a: 8}, digits: 0.0, dates: 0.0, words: heron finch tern editions northlight books lantern house wicket lane marrow press}
        setting: {caption: publisher, suffix: published, tags: td tr table, names: details, region: book content layout, offset: 4, echo: 0.0}
        known: {0001.html: Wicket Lane, 0002.html: Northlight Books, 0030.html: Lantern House}
      published:
        look: {pages: 36, filled: 36, distinct: 36, length: 14, shapes: {9 a 9: 36}, digits: 0.46, dates: 1.0, words: january july september december august march april february november}
        setting: {caption: published, suffix: isbn, tags: td tr table, names: details, region: book content layout, offset: 6, echo: 0.0}
        symptoms: {words: 1}
        known: {0001.html: 9 July 2015, 0002.html: 22 August 2009, 0003.html: 13 March 2014, 0030.html: 24 August 2003}
      isbn:
        look: {pages: 36, filled: 36, distinct: 36, length: 13, shapes: {'9': 36}, digits: 1.0, dates: 0.0}
        setting: {caption: isbn, suffix: pages, tags: td tr table, names: details, region: book content layout, offset: 8, echo: 0.0}
        known: {0001.html: '9781635509472', 0002.html: '9781572795051', 0003.html: '9781675773871', 0030.html: '9781799205500'}
      price:
        look: {pages: 36, filled: 31, distinct: 28, length: 6, shapes: {£9: 31}, digits: 1.0, dates: 0.0}
        setting: {caption: price, suffix: add, tags: td tr table, names: details, region: book content layout, offset: 14, echo: 0.0}
        known: {0001.html: £15.00, 0002.html: £22.50, 0030.html: £27.50}
- name: shelf
  marks:
  - //td[@id="content"]/ul[has-class("products")]
  - //td[@id="content"]/div[has-class("pager")]
  - //li[has-class("product")]/span[has-class("by")]
  - //ul[has-class("products")]/li[has-class("product")]
  - //td[@id="content"]
  - //table[@id="layout"]
  title:
  - xpath: //h1
  content:
    keep:
    - //td[@id="content"]
    most: 3
    drop:
    - (.//h1)[1]
    - .//div[has-class("pager")]
  records:
  - each: //li[has-class("product")]
    fields:
    - name: title
      rules:
      - xpath: h3/a
      profile: {pages: 36, fill: 1.0, length: [11, 22], shapes: [a], always: true, samples: [The Winter Orchard, The Last Cartographer, Paper Harbour]}
    - name: author
      rules:
      - xpath: span[has-class("by")]
      profile: {pages: 36, fill: 1.0, length: [11, 18], shapes: [a], always: true, samples: [Wren Northcote, Elin Kestrell, Noor Corrigall]}
    - name: price
      rules:
      - xpath: span[has-class("price")]
      profile: {pages: 36, fill: 0.861, length: [5, 6], shapes: [£9], samples: [£8.99, £32.00, £31.50]}
    - name: url
      rules:
      - xpath: h3/a/@href
      format: {type: url}
      profile: {pages: 36, fill: 1.0, length: [9, 9], shapes: [9.a], always: true, samples: [0013.html, 0014.html, 0015.html]}
    - name: image
      rules:
      - xpath: img/@src
      format: {type: url}
      profile: {pages: 36, fill: 1.0, length: [28, 28], shapes: ['a?a=9'], always: true, samples: ['cover.svg?isbn=9781078949743', 'cover.svg?isbn=9781745404964', 'cover.svg?isbn=9781882168583']}
    always: true
    only: true
  baseline:
    pages: 3
    matched: [39, 39]
    own_text: 413
    titles: 3
    text_length: [434, 441, 446]
    captions: shelf
    address: https inkwell example shelf html
    known: {shelf-2.html: 'All books, shelf 2', index.html: 'All books, shelf 1', shelf-3.html: 'All books, shelf 3'}
    fields:
      records:
        look: {pages: 3, filled: 3, count: 12}
      records.title:
        look: {pages: 36, filled: 36, distinct: 36, length: 17, shapes: {a: 36}, digits: 0.0, dates: 0.0, words: the winter last glass cartographer paper harbour hollow almanac amber bridge silent garden crooked lantern borrowed archive midnight tide salt}
        setting: {tags: a h3 li, names: product, region: products content layout, offset: 0, echo: 0.0}
      records.author:
        look: {pages: 36, filled: 36, distinct: 34, length: 14, shapes: {a: 36}, digits: 0.0, dates: 0.0, words: møllerup noor pellow fenwright wren northcote kestrell ada thornquist quillfeather hugo farid renée elin jonas imke bellwether ashgrove greta tamsin}
        setting: {tags: span li ul, names: product products, region: content layout, offset: 1, echo: 0.0}
        symptoms: {words: 2}
      records.price:
        look: {pages: 36, filled: 31, distinct: 28, length: 6, shapes: {£9: 31}, digits: 1.0, dates: 0.0}
        setting: {tags: span li ul, names: price product products, region: content layout, offset: 2, echo: 0.0}
      records.url:
        look: {pages: 36, filled: 36, distinct: 36, length: 9, shapes: {9.a: 36}, digits: 0.5, dates: 0.0, words: html}
        setting: {tags: '@href a h3 li', names: product, region: products content layout, echo: 0.0}
      records.image:
        look: {pages: 36, filled: 36, distinct: 36, length: 28, shapes: {'a?a=9': 36}, digits: 0.52, dates: 0.0, words: cover svg isbn}
        setting: {tags: '@src img li ul', names: product products, region: content layout, echo: 0.0}
noise:
- //footer[has-class("end")]
- //div[has-class("consent")]
- //header[has-class("bar")]
- //aside[has-class("more")]/h2
- //button[has-class("cta")]
- //main[has-class("shell")]//nav
- //div[@id="bottom"]
- //td[@id="left"]
- //td[has-class("k")]
- //div[has-class("offer")]
- //div[@id="top"]
- //div[has-class("related")]/h2
- //div[has-class("path")]
- //div[has-class("book")]/h2
- //div[has-class("book")]//form
teaching:
  examples:
  - page: 0001.html
    fields:
      title: The Glass Cartographer
      author: [Hugo Ashgrove]
      publisher: Wicket Lane
      published: 9 July 2015
      isbn: '9781635509472'
      price: £15.00
  - page: 0002.html
    fields:
      title: The Winter Harbour
      author: [Greta Møllerup, Ulla Thornquist, Jonas Iverstone]
      publisher: Northlight Books
      published: 22 August 2009
      isbn: '9781572795051'
      price: £22.50
  - page: 0003.html
    fields:
      title: Last Almanac
      author: [Jonas Everleigh]
      publisher: null
      published: 13 March 2014
      isbn: '9781675773871'
      price: null
provenance:
  origin: repaired
  created: '2026-12-31T20:45:21Z'
  parent: 1
  settings: {seed: 0, sample_size: 60, without: [], encoding: null}
  check: {held_out: 9.0, better: 9.0, worse: 0.0}
  sample: [022ff79167e7, 0333a28594b7, 0664b4971358, 0680a023d466, 09a8a45f5dc1, 0b0cfa4c82e5, 161c41f9c3ff, 1b14d1c6acc4, 1d26a5aedfb9, 2ccc70584afd, 2d48d856d78e, 34d47732e511, 38b7ec771834, 45fd2fadde2c, 5577d5e3d466, 6d78c9891ce9, 771af0326fe5, 8b13a684ab71, 8e14cbe0582d, 903c897d76ae, add6f57d4e20, b30473897f5f, b4b2202c68d7, b5fcfdaf6705, bb1d0ac8d399, c47027bb17f3, cae3fe2dd26f, d10a86395290, d12f274117da, daa70e3ddbb9]
