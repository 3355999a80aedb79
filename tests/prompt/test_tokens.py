import base64
import random
import sys
import threading

import pytest

import toon
from tests.support import corpus, package, pure_python, vocabulary
from toon import _estimate
from toon._prompt import tokens

# Model-written samples.
SAMPLES = {
    "Chinese": "今天上午，市图书馆开放了新的阅览室。"
    "读者可以在网上预约座位，也可以直接到服务台办理借书手续。",
    "Russian": "Сегодня утром городская библиотека открыла новый читальный зал."
    " Места можно заказать заранее.",
    "Amharic": "ዛሬ ጠዋት የከተማው ቤተ መጻሕፍት አዲስ የንባብ ክፍል ከፈተ።",
    "Arabic": "افتتحت مكتبة المدينة صباح اليوم قاعة جديدة للقراءة.",
    "Armenian": "Այսօր առավոտյան քաղաքային գրադարանը նոր ընթերցասրահ բացեց։",
    "Bengali": "আজ সকালে শহরের গ্রন্থাগারে একটি নতুন পাঠকক্ষ খোলা হয়েছে।",
    "Burmese": "ယနေ့နံနက်တွင် မြို့စာကြည့်တိုက်က စာဖတ်ခန်းအသစ် ဖွင့်လှစ်ခဲ့သည်။",
    "Georgian": "დღეს დილით ქალაქის ბიბლიოთეკამ ახალი სამკითხველო დარბაზი გახსნა.",
    "Greek": "Σήμερα το πρωί η δημοτική βιβλιοθήκη άνοιξε νέο αναγνωστήριο.",
    "Gujarati": "આજે સવારે શહેરના પુસ્તકાલયે નવો વાચનખંડ ખોલ્યો.",
    "Hebrew": "הבוקר פתחה הספרייה העירונית חדר קריאה חדש.",
    "Hindi": "आज सुबह शहर के पुस्तकालय ने एक नया वाचनालय खोला।",
    "Indonesian": "Pagi ini perpustakaan kota membuka ruang baca baru untuk anak sekolah.",
    "Italian": "Stamattina la biblioteca comunale ha aperto una nuova sala di lettura ai ragazzi.",
    "Japanese": "今朝、市立図書館に新しい閲覧室がオープンしました。",
    "Kannada": "ಇಂದು ಬೆಳಿಗ್ಗೆ ನಗರದ ಗ್ರಂಥಾಲಯ ಹೊಸ ಓದುವ ಕೊಠಡಿಯನ್ನು ತೆರೆಯಿತು.",
    "Kazakh": "Бүгін таңертең қалалық кітапхана жаңа оқу залын ашты.",
    "Khmer": "ព្រឹកនេះ បណ្ណាល័យក្រុងបានបើកបន្ទប់អានថ្មី។",
    "Korean": "오늘 아침 시립 도서관이 새 열람실을 열었습니다.",
    "Lao": "ເຊົ້ານີ້ ຫໍສະໝຸດເມືອງໄດ້ເປີດຫ້ອງອ່ານໃໝ່.",
    "Malayalam": "ഇന്ന് രാവിലെ നഗരത്തിലെ ഗ്രന്ഥശാല പുതിയ വായനമുറി തുറന്നു.",
    "Odia": "ଆଜି ସକାଳେ ସହରର ପାଠାଗାର ଏକ ନୂଆ ପଠନ କକ୍ଷ ଖୋଲିଲା।",
    "Sinhala": "අද උදෑසන නගර පුස්තකාලය නව කියවීම් කාමරයක් විවෘත කළා.",
    "Swahili": "Asubuhi ya leo maktaba ya jiji imefungua chumba kipya cha kusomea.",
    "Tamil": "இன்று காலை நகர நூலகம் புதிய வாசிப்பு அறையைத் திறந்தது.",
    "Telugu": "ఈ రోజు ఉదయం నగర గ్రంథాలయం కొత్త పఠన గదిని ప్రారంభించింది.",
    "Thai": "เช้านี้ห้องสมุดประจำเมืองเปิดห้องอ่านหนังสือใหม่",
    "Urdu": "آج صبح شہر کے کتب خانے نے پڑھنے کا نیا کمرہ کھولا۔",
    "emoji": "Shipped 🚀🎉 thanks all 🙏 bugs left: 🐛🐛 coffee ☕ weather 🌧️ mood 😀😅 👍🏽",
}


def test_the_estimate_is_within_15_percent_on_the_corpus():
    tokenizer = vocabulary()
    for name, value in corpus().items():
        for format in ("toon", "json-compact"):
            text = toon.render(value, format)[:200_000]  # The larger files only repeat themselves.
            true = toon.count_tokens(text, tokenizer)
            assert toon.count_tokens(text) == pytest.approx(true, rel=0.15), (name, format)


@pytest.mark.parametrize("text", SAMPLES.values(), ids=SAMPLES)
def test_the_estimate_is_at_most_20_percent_under_and_30_over_on_other_scripts(text):
    assert 0.8 <= toon.count_tokens(text) / toon.count_tokens(text, vocabulary()) <= 1.3


@pytest.mark.parametrize("letter", "ܐހߊᎠᐁᠠᱚⴰ㐀ꀀꦲﭐ𐐀𞤀𠀀")
def test_the_estimate_errs_high_on_a_script_that_it_has_no_price_for(letter):
    text = " ".join("".join(chr(ord(letter) + n + at) for at in range(3)) for n in range(20))
    assert toon.count_tokens(text) >= toon.count_tokens(text, vocabulary())


def test_both_paths_change_price_at_the_same_characters():
    edges = [chr(start + step) for start in _estimate._STARTS for step in (-1, 0)]
    with pure_python():
        prices = [*map(_estimate.price_text, edges)]
    assert [*map(_estimate.price_text, edges)] == prices


@pytest.mark.parametrize("spell", [base64.b64encode, base64.b32encode, base64.b16encode])
def test_the_estimate_is_within_15_percent_on_encoded_bytes(spell):
    text = spell(random.Random(7).randbytes(3000)).decode()
    assert toon.count_tokens(text) == pytest.approx(toon.count_tokens(text, vocabulary()), rel=0.15)


def test_a_model_s_name_picks_its_encoding_and_special_tokens_are_text():
    text = "naïve <|endoftext|>"
    encoding = package("tiktoken").get_encoding(vocabulary("o200k_base"))
    assert toon.count_tokens(text, "gpt-4o") == len(encoding.encode_ordinary(text)) > 4


@pytest.mark.parametrize("hangs", [False, True])
def test_a_vocabulary_that_cannot_be_loaded_is_an_error(monkeypatch, hangs):
    release = threading.Event()

    def get_encoding(name):
        release.wait(None if hangs else 0)
        raise OSError("offline")

    monkeypatch.setattr(package("tiktoken"), "get_encoding", get_encoding)
    monkeypatch.setattr(tokens, "_PATIENCE", 0.1)
    with pytest.raises(toon.ToonError, match="TIKTOKEN_CACHE_DIR"):
        toon.count_tokens("text", "p50k_base")
    release.set()


def test_a_missing_tiktoken_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "tiktoken", None)
    with pytest.raises(ImportError, match="pip install tiktoken"):
        toon.count_tokens("text", "cl100k_base")


@pytest.mark.parametrize(
    ("tokenizer", "cause"), [("nope", "cl100k_base"), (7, "not int"), (str.split, "not a count")]
)
def test_a_wrong_tokenizer_is_explained(tokenizer, cause):
    package("tiktoken")
    with pytest.raises(toon.ToonError, match=cause):
        toon.count_tokens("text", tokenizer)


def test_compare_gives_sizes_and_savings_and_reads_a_generator_once():
    costs = toon.compare(({"é": n} for n in range(2)), len)
    assert [(row.format, row.bytes, row.tokens) for row in costs] == [
        ("json", 44, 42),
        ("json-compact", 19, 17),
        ("toon", 16, 15),
        ("toon-packed", 16, 15),
        ("toon-dense", 16, 15),
    ]
    assert costs["toon"].saving_vs_json == 1 - 15 / 42
    assert costs["toon"].saving_vs_compact == 1 - 15 / 17
    assert costs.cheapest == "toon"
    assert "estimate" not in str(costs)


def test_an_estimate_is_shown_as_one():
    costs = toon.compare({})
    assert costs.estimated
    assert "estimate" in str(costs)
