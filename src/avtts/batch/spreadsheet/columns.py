"""The columns of a batch spreadsheet, and the headers that name them."""

import re

from avtts.core.value_parsing import fold_name

#: A title and notes may precede the header, which must be among this many first rows.
MAX_HEADER_SEARCH_ROWS = 20
#: Each column with its alternative headers. All but the first four are options of `speak`.
COLUMNS = {
    "text": "sentence, script, نص, جملة, كلام",
    "input": "text file, input file, ملف النص, مدخل",
    "output": "name, file, file name, output file, اسم, ملف, اسم الملف, مخرج, ناتج, إخراج",
    "strength": "intensity, قوة, شدة",
    "emotion": "feeling, mood, عاطفة, شعور, مشاعر, انفعال, إحساس",
    "voice": "صوت",
    "head": "presenter, رأس, وجه, مذيع, مقدم",
    "rate": "speed, سرعة",
    "view": "منظر, زاوية, لقطة",
    "background": "خلفية",
    "size": "حجم, مقاس, أبعاد",
    "fps": "frame rate, إطارات, معدل الإطارات",
    "captions": "subtitles, ترجمة, تعليقات, كتابة",
    "quality": "جودة",
    "seed": "بذرة",
    "slides": "شرائح, ملف الشرائح, عرض تقديمي, العرض التقديمي",
}
_COLUMNS_BY_HEADER = {
    fold_name(header): name for name in COLUMNS for header in (name, *COLUMNS[name].split(","))
}


def find_column(header: str) -> str | None:
    """Return the column that `header` names, or None. A suffix such as `(0 to 1)` is ignored."""
    return _COLUMNS_BY_HEADER.get(fold_name(re.sub(r"\(.*", "", header)))
