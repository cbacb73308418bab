"""What kind of spending a transaction is, by the words for its shop's trade and for its items."""

from collections import Counter
from functools import lru_cache

from ..matching.words import words_of

OTHER = "other"

# For each category: words in a shop's name or a bank's text, and words in an item's name.
# One that ends in * also stands for longer words, and one that starts with * for compounds.
_WORDS = {
    "groceries": (
        """grocer* supermarket* supermarkt supermercado supermarche supermercato mkt foods bakery
        *bäckerei bäcker boulangerie bakkerij panaderia butcher metzgerei boucherie slagerij
        epicerie lebensmittel biomarkt getränke* liquor aldi lidl rewe edeka netto penny kaufland
        tesco sainsbury* asda waitrose morrisons kroger safeway publix wegmans costco carrefour
        leclerc intermarche auchan mercadona jumbo heijn migros coop esselunga woolworths coles""",
        """milk bread eggs cheese butter flour rice pasta apples bananas vegetables tea beans wine
        honey chocolate olive milch brot käse *tee kaffee wein lait pain fromage miel confiture""",
    ),
    "eating out": (
        """restaurant* ristorante cafe caffe coffee espresso bistro brasserie trattoria osteria
        pizza pizzeria burger* grill diner sushi taqueria pub tavern gasthaus gasthof imbiss kebab
        eetcafe cafeteria kantine tst eats doordash grubhub deliveroo lieferando thuisbezorgd
        starbucks mcdonald* domino* kfc chipotle""",
        "latte cappuccino americano cortado pizza burger sandwich fries burrito salad croissant",
    ),
    "housing": (
        """rent mortgage landlord hoa *miete hausgeld hausverwaltung loyer huur hypothe* alquiler
        hipoteca affitto plumb* roofing""",
        "",
    ),
    "utilities": (
        """utility utilities electric electricity energy energie energia sewer broadband internet
        wireless telecom* telekom stadtwerke strom rundfunk* vodafone verizon comcast""",
        "kwh broadband",
    ),
    "transport": (
        """fuel petro* gasoline tankstelle gasolinera parking parkhaus parkeren toll peage transit
        metro rail railway* bahn taxi cab bus auto autohaus garage tire tires tyres fahrrad*
        bike* uber lyft shell esso aral chevron exxon* texaco statoil bp sncf renfe tfl""",
        "fuel diesel unleaded tire tires tyre* brake* wiper* fahrrad* *reifen bicycle fare",
    ),
    "health": (
        """pharmacy pharmacie farmacia *apotheke apotheek drogerie drugstore clinic* klinik*
        hospital dental dentist* *arzt praxis medical doctor physio* optik optician* optical
        fitness gym salon hair hairdress* hairstyl* barber* friseur
        coiffeur cvs walgreens rossmann""",
        "vitamin* ibuprofen paracetamol tabletten shampoo toothpaste haircut prescription",
    ),
    "household": (
        """hardware furniture home kitchen garden* nursery baumarkt möbel* gartencenter bricolage
        ferreteria elektro ikea obi bauhaus hornbach lowes""",
        """lamp* chandelier kettle toaster pan skillet knife towel* pillow* duvet rug shelf curtain*
        drill screws paint mug* vase seeds hose bulb* detergent""",
    ),
    "shopping": (
        """apparel clothing fashion shoes schuh* boutique outfit* electroni* department mktp
        marketplace papeterie stationery amazon amzn ebay etsy zalando walmart target""",
        """shirt* jacket jeans dress socks shoes boots sweater coat cable charger headphones laptop
        keyboard battery batteries notebook backpack""",
    ),
    "leisure": (
        """cinema* kino theater theatre museum concert* tickets games gaming toys books bookstore
        bookshop buchhandlung librairie libreria boekhandel music streaming zoo netflix spotify
        disney hulu steam playstation nintendo audible""",
        "book paperback hardcover novel game puzzle ticket* admission album vinyl streaming",
    ),
    "travel": (
        """hotel* motel hostel resort airline* airways airport flughafen travel reisen *reisebüro
        voyages camping ferry airbnb expedia ryanair easyjet lufthansa""",
        "flight baggage nights übernachtung*",
    ),
    "pets": (
        "pet pets vet veterin* tierarzt* tierklinik dierenarts petco petsmart chewy fressnapf",
        "dog cat kibble litter puppy hundefutter katzen*",
    ),
    "insurance": ("insurance *versicherung assurance* *verzekering seguro* assicurazion*", ""),
    "fees and taxes": (
        """fee fees overdraft interest tax taxes irs hmrc *entgelt *gebühr *gebühren kontoführung
        finanzamt *steuer frais impots belastingdienst comision commissione""",
        "",
    ),
    "cash": ("atm geldautomat bargeld* geldautomaat retrait cajero prelievo", ""),
}
CATEGORIES = (*_WORDS, OTHER)
# These sell everything, so what was bought says more than their name.
BROAD = "shopping"


class _Vocabulary:
    def __init__(self, listings: dict[str, str]) -> None:
        marked = [(it, category) for category, text in listings.items() for it in text.split()]
        self._whole = {words_of(it)[0]: category for it, category in marked}
        self._starts = [(words_of(it)[0], category) for it, category in marked if it[-1] == "*"]
        self._ends = [(words_of(it)[0], category) for it, category in marked if it[0] == "*"]
        self._of_word = lru_cache(maxsize=8192)(self._look_up)

    def category(self, text: str) -> str | None:
        """That of the last telling word: a "Garden Cafe" is a cafe."""
        return next(filter(None, map(self._of_word, reversed(words_of(text)))), None)

    def _look_up(self, word: str) -> str | None:
        return (
            self._whole.get(word)
            or next((category for it, category in self._starts if word.startswith(it)), None)
            or next((category for it, category in self._ends if word.endswith(it)), None)
        )


_SHOPS = _Vocabulary({category: words[0] for category, words in _WORDS.items()})
_ITEMS = _Vocabulary({category: words[1] for category, words in _WORDS.items()})


@lru_cache(maxsize=4096)
def guess_category(shop: str, description: str, items: tuple[str, ...]) -> str:
    trade = _SHOPS.category(shop) or _SHOPS.category(description)
    if trade in (None, BROAD) and (votes := Counter(filter(None, map(_ITEMS.category, items)))):
        return votes.most_common(1)[0][0]
    return trade or OTHER
