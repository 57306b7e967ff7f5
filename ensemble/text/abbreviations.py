"""Abbreviations that keep their full stop, by what may follow them."""

# Stand before a name or a number, so their full stop never ends a sentence.
LEADING = frozenset(
    """
    ул пер просп пр-т пл наб бул пос дер оз обл р-н им св проф акад доц тов гр-н ген полк кап
    лейт реж сост авт изд ред пер см ср напр прим примеч рис табл илл гл стр ст кв корп каб оф
    тел моб зам зав нач мл англ нем франц фр лат греч др-греч итал исп порт польск укр белор кит
    яп араб тур швед норв дат фин нидерл чеш венг рус каз груз арм ивр перс букв сокр устар разг
    род ум ок кн вып гос мед тех mr mrs dr st prof vol pp vs
    """.split()
)

# Stand after what they count or close a list, so a capital letter after them starts a sentence.
TRAILING = frozenset(
    """
    гг вв тыс млн млрд трлн руб коп долл чел шт экз мин сек мес нед гр др пр проч кв куб ед etc
    inc ltd co jr
    """.split()
)

# Also ordinary words or units: abbreviations only when the sentence plainly goes on.
DOUBTFUL = frozenset(
    "им см ум род полк кап ген зам рис ок мед тех тел тур пер кит мин сек "
    "нем акад порт букв".split()
)

# The letters that are words by themselves.
ONE_LETTER_WORDS = frozenset("аяиужбо")

# Units and other short nouns, whose lemma is the full word.
EXPANSIONS = dict(
    pair.split(":")
    for pair in """
    г:год гг:год вв:век м:метр км:километр см:сантиметр мм:миллиметр кг:килограмм мг:миллиграмм
    гр:грамм л:литр мл:миллилитр га:гектар млн:миллион млрд:миллиард трлн:триллион руб:рубль
    р:рубль долл:доллар ч:час мес:месяц чел:человек экз:экземпляр просп:проспект пер:переулок
    д:дом пос:посёлок проф:профессор акад:академик тел:телефон рис:рисунок квт:киловатт
    мвт:мегаватт тыс:тысяча коп:копейка мин:минута сек:секунда шт:штука ул:улица пл:площадь
    обл:область дер:деревня стр:страница табл:таблица гл:глава ст:статья кв:квартира
    """.split()
)
