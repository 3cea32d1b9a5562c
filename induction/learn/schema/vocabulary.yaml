# What the names of values mean, after schema.org's properties, with everyday words for each in many languages.
#
#   words    phrases between commas. Word order, letter case, accents and a plural's "s" do not count
#   look     how its values look: a key of LOOKS in looks.py
#   unit     a regular expression that finds the unit of such a value
#   typical  a regular expression, less its spaces, for values that few other meanings have. Others may still be its own
#   place    headline, subject (often the headline), breadcrumb, struck or link
#   kind_of  a broader meaning
#   usual    it is what a page usually means by that broader word, or by a value of that look alone
#   apart    a value under this caption is never that of another name, as a fax is no phone
#   unlike   the words are things of one sort, and no synonyms

# Any thing
title:
  look: line
  place: headline
  words: title, name, headline, heading, job title, position, role, vacancy, titel, bezeichnung, titre,
    nom, titulo, nombre, titolo, nome, naam, nazwa, tytul, название, наименование, заголовок, 名称, 标题, 商品名, タイトル, 제목
subtitle: {look: line, words: "subtitle, tagline, alternative headline, untertitel, sous titre, subtitulo"}
original_title: {look: line, words: "original title, alternate name, also known as, aka, originaltitel, titre original"}
description:
  look: prose
  words: description, desc, summary, synopsis, abstract, overview, blurb, excerpt, snippet, about, intro, introduction,
    teaser, lead, dek, standfirst, plot, storyline, bio, biography, beschreibung, zusammenfassung, resume,
    descripcion, sinopsis, descrizione, descricao, beschrijving, omschrijving, opis, описание, 描述, 简介, 説明, 概要, 설명
body: {usual: true, look: prose, kind_of: description, words: "body, content, article body, full text, message, comment"}
review: {look: prose, kind_of: description, words: "review body, review text, review content"}
url: {look: link, place: link, words: "url, link, permalink, href, canonical, canonical url"}
website: {look: website, words: "website, web site, web address, homepage, web, webseite, site web, sitio web, sito, сайт, 网站"}
image:
  look: image
  words: image, img, photo, picture, cover, thumbnail, thumb, poster, gallery, image url, bild, imagen, foto, immagine,
    imagem, изображение, фото, 图片, 画像
caption: {look: line, words: "caption, figcaption, bildunterschrift, legende, pie foto, didascalia"}
id: {look: code, words: "id, identifier, reference, ref, reference number, kennung, referenz, referencia, riferimento, номер, 编号"}
category:
  look: words
  place: breadcrumb
  words: category, cat, section, article section, department, collection, rubric, posted in, filed under,
    kategorie, rubrik, categorie, rubrique, categoria, kategoria, категория, рубрика, раздел, 分类, 类别, カテゴリ, カテゴリー, 카테고리
type: {usual: true, look: words, kind_of: category, words: "type, kind, typ, art, tipo, soort, rodzaj, тип, вид, 类型, 種類"}
genre:
  usual: true
  look: words
  kind_of: category
  words: genre, genero, genere, gatunek, жанр, ジャンル, 장르
  typical: (?:action|adventure|animat|biograph|comedy|crime|documentary|drama|family|fantasy|horror|musical|mystery
    |roman[ct]|sci|suspense|thriller|western|(?:non.?)?fiction|rock|pop\b|jazz|hip.hop|classical)\D*
tag:
  look: words
  words: tag, keyword, topic, tagged, hashtag, schlagwort, schlagworter, stichworte, mots cles, etiquette, etiqueta,
    tagi, теги, метки, 标签, タグ, 태그
status: {look: words, words: "status, statut, estado, stato, статус, 状态"}
language:
  look: words
  words: language, in language, lang, sprache, langue, idioma, lingua, taal, jezyk, язык, 语言, 言語
  typical: english|spanish|french|german|portuguese|japanese|chinese|russian|arabic|hindi|deutsch|englisch|español|français
feature:
  look: line
  words: feature, amenity, amenity feature, facility, highlight, service, equipment, ausstattung, equipements,
    caracteristicas, особенности, удобства
rating:
  look: rating
  words: rating, rating value, aggregate rating, average rating, score, star, star rating, rated, bewertung, note,
    valoracion, puntuacion, valutazione, avaliacao, beoordeling, ocena, рейтинг, оценка, 评分, 評価, 평점
review_count:
  look: count
  words: review, review count, number reviews, num reviews, bewertungen, rezensionen, avis, opiniones, resenas, recensioni,
    avaliacoes, opinie, отзывы, отзывов, 评论, レビュー
rating_count: {look: count, words: "rating count, vote, vote count, number ratings, num ratings, total ratings, stimmen, votos"}
count: {look: count, words: "count, number, num, total, anzahl, количество"}
quantity: {look: count, kind_of: count, words: "quantity, qty, anzahl, menge, quantite, cantidad, количество"}
view_count: {look: count, words: "views, view count, hits, aufrufe, vues, просмотры, 浏览"}
enrollment: {look: count, words: "enrollment, enrolment, students, number students, student population, student body, studierende, etudiants, estudiantes, studenti"}
employees: {words: "employees, employee count, number employees, company size, headcount, mitarbeiterzahl, effectif, empleados"}
slogan: {look: line, words: "slogan, motto, lema, девиз"}
rank: {look: count, words: "rank, ranking, ranked, pos, platz, rang, classement, место, 排名"}

# Dates
date: {look: date, words: "date, datetime, day, when, wann, quand, cuando, quando, datum, fecha, data, дата, 日期, 日付, 날짜"}
published:
  usual: true
  look: date
  kind_of: date
  words: published, publish, date published, publish date, publication date, pub date, pubdate, published time,
    published at, published on, posted, date posted, post date, posted at, posting date, created, date created,
    created at, added, date added, listed, issued, upload date, uploaded, released, release date, release, in theaters, in cinemas, premiere, aired,
    veroffentlicht, erscheinungsdatum, erschienen, publie, date publication, parution, publicado, fecha publicacion,
    pubblicato, gepubliceerd, opublikowano, опубликовано, дата публикации, 发布时间, 发布日期, 出版年, 投稿日, 公開日, 発売日
modified:
  look: date
  kind_of: date
  words: modified, date modified, modified time, updated, update, updated time, updated at, last updated, last modified,
    edited, aktualisiert, mis a jour, actualizado, aggiornato, обновлено, 更新
start:
  usual: true
  look: date
  kind_of: date
  words: start, start date, start time, begin, dtstart, opening, beginn, termin, debut, inicio, inizio, aanvang, начало,
    开始, 開始, 開催日
end: {look: date, kind_of: date, words: "end, end date, end time, until, dtend, ende, fin, fine, окончание, 结束, 終了"}
deadline:
  apart: true
  look: date
  kind_of: date
  words: deadline, valid through, expires, expiry, expiry date, closing date, closes, apply by, apply before, bewerbungsfrist, frist,
    date limite, fecha limite, scadenza, 截止
today: {apart: true, kind_of: date, look: date, words: "today, current date, heute, aujourd hui, hoy, oggi, сегодня"}
joined: {apart: true, kind_of: date, look: date, words: "joined, join date, member since, mitglied seit"}
interview: {apart: true, kind_of: date, look: date, words: "interview date"}
born: {apart: true, kind_of: date, look: date, words: "born, birth date, birthday, date birth, dob, geboren, naissance, nacimiento, дата рождения"}
founded: {words: "founded, founding date, foundation, established, est, year founded, gegrundet, grundung, fonde, fondation, fundado, fundacion, основан"}
year: {look: year, words: "year, release year, production year, publication year, model year, jahr, annee, ano, anno, jaar, rok, год, год выпуска, 年份"}
time: {usual: true, look: time, kind_of: date, words: "time, uhrzeit, heure, hora, время, 时间"}
duration:
  look: duration
  words: duration, runtime, run time, running time, length, dauer, laufzeit, duree, duracion, durata, duracao,
    продолжительность, 时长, 片长
opening_hours: {words: "hours, opening hours, offnungszeiten, horaires, horario, часы работы, 営業時間"}

# People and organisations
author:
  look: name
  words: author, by, byline, written by, created by, posted by, writer, creator, reporter, journalist, autor, autorin,
    von, auteur, par, por, autore, door, автор, 作者, 著者, 작성자
contributor: {look: name, kind_of: author, words: "contributor"}
producer: {look: name, words: "producer, produced by, produzent, producteur, productor"}
illustrator: {look: name, words: "illustrator, illustrated by, illustrations by"}
photographer: {look: name, words: "photographer, photo by, photography by, photographed by, image by, fotograf"}
composer: {look: name, words: "composer, composed by, music by, komponist, compositeur, compositor"}
publisher:
  look: name
  words: publisher, publishing house, publishing company, published by, imprint, verlag, editeur, editorial, editore, editora, uitgever, wydawnictwo,
    издательство, 出版社
company:
  look: name
  words: company, employer, hiring organization, organization, organisation, org, business, firm, recruiter, firma,
    unternehmen, arbeitgeber, entreprise, societe, employeur, empresa, azienda, bedrijf, werkgever, pracodawca,
    компания, работодатель, 公司, 公司名称, 会社, 会社名, 企業名, 企業, 회사
  typical: '[^|·•:]+ \W (?:inc|llc|llp|ltd|limited|plc|corp|corporation|group|gmbh|ag|s\.?a|s\.?r\.?l|b\.?v) \.?'
seller:
  usual: true
  look: name
  kind_of: company
  words: seller, sold by, store, shop, merchant, dealer, agent, agency, broker, listed by, marketed by, verkaufer, anbieter, makler,
    vendeur, vendedor, продавец, 卖家, 店铺
organizer: {usual: true, look: name, kind_of: company, words: "organizer, organiser, promoter, host, hosted by, organised by, organized by, presented by, veranstalter, organisateur, organizador, организатор, 主催"}
director: {look: name, words: "director, filmmaker, directed by, directed, regie, regisseur, realisateur, regia, режиссер, 导演, 監督"}
crew: {apart: true, unlike: true, look: name, words: "art director, casting director, director photography, assistant director, music director"}
distributor: {look: name, words: "distributor, distributed by, verleih, distributeur, distribuidora, distributore"}
contact_person: {look: name, words: "contact person, contact name, ansprechpartner, ansprechpartnerin, persona contacto, contactpersoon"}
actor: {look: name, words: "actor, cast, starring, stars, with, darsteller, besetzung, acteurs, reparto, актеры, в ролях, 主演, 出演"}
performer: {look: name, words: "performer, artist, by artist, band, musician, speaker, presenter, lineup, kunstler, artiste, artista, исполнитель"}
instructor: {usual: true, look: name, kind_of: author, words: "instructor, teacher, tutor, lecturer, trainer, taught by, dozent, formateur, profesor, преподаватель, 讲师"}
developer: {usual: true, look: name, kind_of: company, words: "developer, developed by, studio, entwickler, developpeur, desarrollador, разработчик, 开发者"}
narrator: {look: name, words: "narrator, narrated by, read by, sprecher"}
editor: {look: name, words: "editor, edited by, herausgeber"}
translator: {look: name, words: "translator, translated by, ubersetzer, traducteur, переводчик, 译者"}
team: {look: name, words: "team, club, current team, mannschaft, verein, equipe, equipo, squadra, команда"}
person: {look: name, place: subject, unlike: true, words: "person, player, athlete, member, user, username, full name"}
given_name: {look: name, words: "given name, first name, forename, vorname, prenom"}
family_name: {look: name, words: "family name, last name, surname, nachname, apellido"}
nationality: {look: words, kind_of: country, words: "nationality, nation, citizenship"}
age: {look: count, typical: '(?:ages?\s)?\d\d?\+|all\sages', words: "age, alter, edad, eta, возраст, 年龄"}

# Places
location:
  look: line
  words: location, loc, job location, place, where, based, ort, standort, arbeitsort, einsatzort, dove, lage, lieu, localisation, ubicacion,
    lugar, luogo, sede, local, localizacao, locatie, plaats, lokalizacja, местоположение, место работы, 地点, 場所, 勤務地, 위치
  typical: '(?:[^\W\d]+ [\s.-]{0,2}){1,3}+ , \s (?-i:[A-Z]{2}) (?:,? \s (?:\d{5}|USA?))? | remote'
birthplace: {apart: true, look: line, kind_of: location, words: "birthplace, place birth, birth place, geburtsort, lieu naissance"}
venue: {usual: true, look: line, kind_of: location, words: "venue, stage, hall, veranstaltungsort, spielstatte, salle, площадка, 会場"}
address:
  usual: true
  look: address
  place: subject
  kind_of: location
  words: address, addr, adr, postal address, adresse, anschrift, direccion, indirizzo, endereco, morada, adres, адрес, 地址, 住所, 所在地, 주소
  typical: '\d+\w? \s [\w\s.-]+ \s (?:st|street|ave|avenue|rd|road|blvd|boulevard|dr|drive|ln|lane|way) \b.*'
street: {look: address, kind_of: address, words: "street, street address, address line, address line 1, strasse, rue, calle, via, rua, straat, ulica, улица"}
city: {usual: true, look: words, kind_of: location, words: "city, town, municipality, locality, address locality, stadt, ville, ciudad, citta, cidade, stad, miasto, город, 城市"}
region: {look: words, kind_of: location, words: "region, address region, state, province, county, bundesland, provincia, область, регион"}
district: {look: words, kind_of: location, words: "district, neighborhood, neighbourhood, borough, stadtteil, quartier, barrio, район"}
country:
  look: words
  kind_of: location
  words: country, nation, address country, country origin, origin, made in, land, herkunft, pays, pais, paese, kraj, страна, 国家, 产地, 原産国
postcode: {look: postcode, words: "postcode, post code, postal code, zip, zip code, zipcode, plz, postleitzahl, code postal, codigo postal, индекс, 邮编"}
latitude: {look: count, words: "latitude, lat"}
longitude: {look: count, words: "longitude, lng, lon"}
phone: {look: phone, words: "phone, phone number, telephone, tel, call, telefon, telefono, telefone, telefoon, телефон, 电话, 電話, 전화"}
fax: {apart: true, kind_of: phone, look: phone, words: "fax, fax number"}
email: {look: email, words: "email, e mail, email address, mail, mailto, courriel, correo, почта"}

# Offers and products
price:
  look: price
  words: price, cost, amount, sale price, special price, our price, your price, you pay, offer price, current price, final price, selling price,
    now price, new price, low price, starting at, starting from, as low as, asking price, ticket price, admission, fee, rent, preis, kaufpreis, miete, eintritt,
    prix, tarif, loyer, precio, prezzo, preco, prijs, pris, cena, fiyat, цена, стоимость, ціна, 价格, 售价, 価格, 料金, 가격
regular_price:
  look: price
  place: struck
  kind_of: price
  words: regular price, reg price, list price, original price, old price, former price, previous price, was price, was, full price,
    retail price, compare price, compare at price, compare at, strike price, strikethrough price, before price, rrp, msrp, uvp,
    statt, alter preis, streichpreis, ancien prix, prix barre, precio anterior, precio original, antes, prezzo listino,
    adviesprijs, старая цена, 原价, 定价, 通常価格, 定価
price_range: {typical: '[$€£¥₩฿]{1,5}', words: "price range, price level, price category, price tier, preisklasse"}
discount: {apart: true, words: "discount, price cut, price drop, price reduction, rebate, cash back, save, saving, you save, off, rabatt, remise, descuento, sconto, скидка, 折扣"}
trade_price: {apart: true, words: "invoice price, dealer invoice, dealer price, wholesale price, trade in, einkaufspreis"}
surcharge:
  apart: true
  unlike: true
  look: price
  words: booking fee, cleaning fee, service fee, service charge, admin fee, handling fee, late fee, ground rent,
    monthly payment, minimum order, nebenkosten
deposit: {apart: true, words: "deposit, down payment, bond, kaution, anzahlung, pfand, acompte, dépôt de garantie, fianza, caparra, залог, 押金, 敷金"}
shipping: {apart: true, words: "shipping, ship, delivery, postage, freight, destination charge, versand, versandkosten, lieferung, livraison, frais port, envio, spedizione, доставка, 运费, 送料"}
delivery_time: {words: "delivery time, delivery lead time, lead time, shipping time, ships in, lieferzeit, delai livraison, plazo entrega, levertijd, срок доставки"}
tax: {words: "tax, vat, ex tax, mwst, tva, iva, ндс"}
currency: {look: currency, words: "currency, price currency, currency code, salary currency, wahrung, devise, moneda, valuta, валюта"}
availability:
  look: availability
  words: availability, available, stock, in stock, stock status, inventory, verfugbarkeit, lieferbarkeit, lagerbestand,
    disponibilite, disponibilidad, disponibilita, disponibilidade, beschikbaarheid, voorraad, dostepnosc, наличие, 库存, 在庫
brand:
  look: name
  words: brand, manufacturer, make, maker, made by, manufactured by, vendor, mfr, mfg, marke, hersteller, marque, fabricant, marca, fabricante,
    produttore, merk, marka, producent, бренд, производитель, марка, 品牌, ブランド, メーカー, 브랜드
model: {look: line, place: subject, words: "model, modell, modele, modelo, modello, модель, 型号"}
sku:
  look: code
  kind_of: id
  words: sku, product code, item code, item number, item no, article number, product number, product id, stock code, code,
    artikelnummer, produktnummer, art nr, artikel nr, artikelnr, bestellnummer, reference, ref, referencia, codigo, codice, kod, артикул, код товара,
    货号, 品番, 商品コード, 商品番号
mpn: {look: code, kind_of: sku, words: "mpn, part number, part no, mfr part, mfg part, manufacturer part, model number, herstellernummer, 型番"}
gtin: {look: gtin, words: "gtin, gtin 13, gtin 12, gtin 14, gtin 8, ean, ean 13, upc, barcode, jan, code barres, штрихкод, 条形码"}
isbn: {usual: true, look: isbn, kind_of: gtin, words: "isbn"}
doi: {kind_of: id, look: code, words: "doi", typical: '\S* 10\.\d{4,9}/\S+'}
asin: {kind_of: id, look: code, words: "asin"}
variant: {words: "variant, has variant, variation, option, offers, skus, varianten, variante, declinaisons, варианты"}
condition: {look: words, typical: '(?:(?:brand|like)\s)?new|used|refurbished|pre.?owned|neu|gebraucht|neuf|occasion|nuevo|usado', words: "condition, item condition, zustand, etat, состояние"}
color:
  look: words
  words: color, colour, farbe, couleur, colore, cor, kleur, kolor, цвет, 颜色, カラー, 색상
  typical: (?:\w+\s)?(?:black|white|gr[ae]y|silver|red|blue|green|yellow|brown|beige|pink|purple|navy)
material: {look: words, words: "material, fabric, composition, materiau, matiere, materiale, materiaal, материал, 材质, 素材"}
size: {words: "size, grosse, groesse, taille, talla, tamano, taglia, tamanho, maat, rozmiar, размер, 尺码, 尺寸, サイズ"}
dimensions: {kind_of: size, words: "dimension, measurement, abmessungen, masse, dimensiones, dimensioni, габариты"}
weight: {unit: 'k?g|lbs?|oz|pounds?|ounces?|к?г', words: "weight, mass, wt, gewicht, poids, peso, waga, вес, масса, 重量, 体重"}
load_limit: {apart: true, words: "weight limit, weight capacity, user weight, load capacity, max load, maximum load, tragkraft"}
height: {kind_of: size, unit: &length '[cm]?m|in(?:ch(?:es)?)?|ft|feet|[см]?м|["″]', typical: '[4-7] \s? (?:-|[''′’]|ft\.?) \s? (?:1[01]|\d) \s? (?:["″”]|in\.?)?', words: "height, ht, hohe, hauteur, altura, altezza, hoogte, wysokosc, высота, рост, 高度, 身高, 高さ"}
width: {kind_of: size, unit: *length, words: "width, breite, largeur, ancho, larghezza, largura, breedte, szerokosc, ширина, 宽度"}
depth: {kind_of: size, unit: *length, words: "depth, tiefe, profondeur, profundidad, profondita, diepte, глубина"}
length: {kind_of: size, unit: *length, words: "length, lange, longueur, largo, lunghezza, comprimento, lengte, dlugosc, длина, 长度"}
diameter: {kind_of: size, unit: *length, words: "diameter, dia, diam, durchmesser, diametre, diametro, srednica, диаметр, 直径"}
volume: {unit: 'm?l|lit(?:er|re)s?|gal|м?л', words: "volume, capacity, volumen, inhalt, contenance, capacidad, pojemnosc, объем, емкость, 容量"}
power: {unit: 'k?w|hp|ps|к?вт', words: "power, wattage, horsepower, leistung, puissance, potencia, potenza, мощность, 功率"}
warranty: {words: "warranty, guarantee, garantie, garantia, garanzia, гарантия, 保修"}
processor: {words: "processor, cpu, processor model, cpu model, prozessor, processeur, procesador, процессор, 处理器"}
memory: {unit: '[gm]b|[гм]б', words: "memory, ram, arbeitsspeicher, memoire, memoria, оперативная память, память, 内存"}
storage: {kind_of: memory, unit: '[gt]b|[гт]б', words: "storage, disk, ssd, hdd, speicher, stockage, накопитель"}
screen: {words: "screen, display, screen size, display size, diagonal, bildschirm, ecran, pantalla, экран, диагональ, 屏幕"}
resolution: {unit: 'mp|megapixels?|dpi', words: "resolution, megapixels, effective pixels, auflosung, resolucion, разрешение, 分辨率"}
operating_system: {words: "operating system, os, platform, betriebssystem, операционная система, 操作系统"}
version: {look: code, words: "version, versione, версия, 版本"}
license: {look: words, words: "license, licence, lizenz, licencia, лицензия"}

# Works
format: {look: words, typical: ".{0,16}(?:paperback|hardcover|hardback|e-?book|audiobook|taschenbuch|gebunden)", words: "format, book format, binding, einband, formato, переплет, 装帧"}
edition: {words: "edition, book edition, auflage, edicion, издание"}
series: {look: line, words: "series, serie, reihe, серия, 丛书"}
pages: {look: count, words: "pages, number pages, num pages, page count, print length, seiten, seitenzahl, paginas, pagine, страниц, 页数, ページ数"}
episodes: {look: count, words: "episode, number episodes, folgen, episodios"}
content_rating:
  words: content rating, age rating, age limit, age restriction, mpaa, mpaa rating, certificate, certification, classification, rated, fsk, pegi
  typical: (?:rated\s)?(?:G|PG|PG.?13|R|NC.?17|NR|not\srated|unrated|TV-\w+|12A|(?:FSK|PEGI)\s?\d+|(?:0|6|7|1[0-8])\+|all\sages)
work: {look: line, place: subject, unlike: true, words: "album, song, track, film, movie, book, game, show, course, case, paper, product, recipe, event, job, restaurant, hotel, school"}

# Vehicles
engine: {typical: '.{0,12} \d\.\d .? (?:L|lit(?:er|re)) \b.*', words: "engine, vehicle engine, motor, moteur, motore, silnik, двигатель, 发动机"}
mileage: {unit: 'km|mi(?:les)?|км', words: "mileage, odometer, kilometerstand, laufleistung, kilometrage, kilometraje, przebieg, пробег, 走行距離"}
fuel: {look: words, typical: "petrol|gasoline|diesel|hybrid|electric|benzin|essence", words: "fuel, fuel type, kraftstoff, carburant, combustible, paliwo, топливо"}
fuel_economy: {unit: 'mpg|l/100|hwy', words: "fuel economy, fuel efficiency, fuel consumption, gas mileage, epa mileage, mpg, verbrauch, consommation, consumo, расход"}
transmission: {look: words, typical: '.{0,20}(?:manual|automatic|automatik|schaltgetriebe|CVT)', words: "transmission, gearbox, getriebe, boite vitesses, cambio, коробка передач"}
body_type: {look: words, typical: 'sedan|saloon|hatchback|suv|coupe|convertible|wagon|estate|pickup|minivan|limousine|kombi', words: "body type, body style, karosserie, carrosserie, carroceria, кузов"}
drive: {look: words, typical: '[4AFR]WD|4x4|.{0,8}wheel\sdrive', words: "drivetrain, drive train, drive type, drive wheel configuration, antrieb, привод"}
vin: {kind_of: id, look: code, words: "vin, vehicle identification number, fahrgestellnummer"}
speed: {unit: 'km/h|mph|kph', words: "speed, geschwindigkeit, vitesse, velocidad, скорость"}
distance: {unit: 'km|mi(?:les)?|км', words: "distance, entfernung, strecke, distancia, distanza, расстояние"}

# Jobs
salary:
  look: price
  words: salary, base salary, pay, pay range, salary range, compensation, wage, remuneration, gehalt, vergutung, lohn, salaire,
    salario, sueldo, stipendio, retribuzione, salaris, wynagrodzenie, зарплата, заработная плата, 薪资, 月薪, 給与, 年収, 급여
employment_type:
  look: employment
  kind_of: type
  words: employment type, employee type, job type, contract type, contract, work type, employment, commitment, anstellungsart, vertragsart,
    arbeitszeit, contrat, type contrat, contrato, jornada, contratto, dienstverband, занятость, тип занятости, 雇用形態
  typical: (?:full|part).?time|contract(?:or)?|permanent|temporary|intern(?:ship)?|freelance|vollzeit|teilzeit|CD[DI]
experience: {words: "experience, experience requirements, berufserfahrung, erfahrung, experiencia, esperienza, опыт, опыт работы, 经验"}
seniority: {look: words, kind_of: experience, typical: '(?:intern|entry|junior|mid|senior|lead|staff|principal|director|executive)(?:.?(?:senior|level)){0,2}', words: "seniority, seniority level, level, career level, experience level"}
skill: {look: line, kind_of: tag, words: "skill, tech stack, kenntnisse, competences, habilidades, competenze, навыки, 技能"}
requirement: {words: "requirement, qualification, anforderungen, profil, requisitos, requisiti, требования"}
responsibility: {words: "responsibility, duties, aufgaben, missions, responsabilidades, обязанности"}
benefit: {words: "benefit, perk, avantages, beneficios"}
education: {words: "education, education requirements, degree, ausbildung, formation, образование, 学历"}
industry: {look: words, kind_of: category, words: "industry, sector, branche, secteur, settore, отрасль, 行业"}

# Homes
bedrooms:
  look: count
  words: bedroom, number bedrooms, bed, bd, bds, schlafzimmer, chambre, dormitorio, habitaciones, camere, quarto,
    slaapkamers, sypialnie, спальни, 卧室
bathrooms:
  look: count
  words: bathroom, number bathrooms, bath, ba, badezimmer, bader, salle bain, bano, bagni, banheiro, badkamers, lazienki, санузлы, 卫生间
rooms: {look: count, words: "room, number rooms, zimmer, zi, pieces, locali, kamers, pokoje, комнат, комнаты, 間取り"}
area:
  unit: 'm[²2]|м[²2]|sq\.? ?(?:ft|m|feet)|sqm|qm|mq|ft²|㎡|平米'
  words: area, floor size, floor area, living area, living space, square feet, square footage, sqft, sq ft, wohnflache, flache,
    surface, superficie, woonoppervlakte, oppervlakte, powierzchnia, площадь, 面积, 面積
lot: {kind_of: area, words: "lot, lot size, plot size, land area, grundstuck, grundstucksflache, terrain, parcela, участок"}
year_built: {look: year, kind_of: year, words: "year built, built, baujahr, annee construction, ano construccion, bouwjaar, год постройки, 築年"}
floor: {look: count, words: "floor, storey, etage, planta, piano, этаж, 楼层"}

# Recipes
ingredient:
  look: line
  words: ingredient, recipe ingredient, you will need, zutaten, ingredientes, ingredienti, ingredienten, skladniki, ингредиенты, 食材, 材料, 재료
instruction:
  words: instruction, recipe instructions, step, direction, method, preparation, zubereitung, anleitung, etapes,
    preparacion, elaboracion, pasos, preparazione, procedimento, modo preparo, bereiding, przygotowanie, приготовление, 做法, 作り方
servings:
  look: count
  words: serving, serves, yield, recipe yield, makes, portion, portionen, personen, personnes, parts, raciones, porciones,
    porzioni, porcoes, porcje, порции, порций, 人分
prep_time:
  look: duration
  kind_of: duration
  words: prep time, prep, preparation time, active time, vorbereitung, vorbereitungszeit, zubereitungszeit, arbeitszeit,
    temps preparation, tiempo preparacion, tempo preparazione, 准备时间
cook_time:
  look: duration
  kind_of: duration
  words: cook time, cook, cooking time, bake time, kochzeit, backzeit, garzeit, cuisson, temps cuisson, coccion,
    tiempo coccion, cottura, kooktijd, 調理時間
total_time: {look: duration, kind_of: duration, words: "total time, ready in, gesamtzeit, temps total, tiempo total, время приготовления"}
cuisine:
  look: words
  kind_of: category
  words: cuisine, food type, recipe cuisine, serves cuisine, kuche, cocina, cucina, кухня, 菜系
  typical: (?:\w+\s)?(?:american|italian|french|mexican|chinese|japanese|thai|indian|greek|spanish|korean|vietnamese|asian
    |mediterranean|seafood|sushi|pizza|steak|barbecue|vegetarian)[^\d|·•]*
calories: {unit: 'k?cal(?:ories)?|ккал', words: "calories, energy, kcal, kalorien, calorias, калорийность"}
difficulty: {look: words, typical: 'easy|medium|moderate|hard|beginner|intermediate|advanced|einfach|mittel|schwer|facile|moyen|difficile', words: "difficulty, schwierigkeit, difficulte, dificultad, difficolta, сложность"}
