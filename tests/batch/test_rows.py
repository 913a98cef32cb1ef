import datetime
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import MAC_EPOCH

import avtts
from avtts.batch.job import Job, row_to_job
from avtts.batch.rows import read_rows
from avtts.project.options import ClipOptions

MARCH_5 = datetime.datetime(2024, 3, 5)
JOY = avtts.Emotion.parse("joy")
EXPECTED_JOBS = [
    Job(
        "نعم, شكرا", ClipOptions().override(emotion=JOY, rate=1.5, captions=True), (Path("7.mp4"),)
    ),
    Job("25", ClipOptions(), (Path("دروس/b.wav"),)),
]


def read_jobs(path, **defaults):
    return [
        row_to_job(row, defaults=ClipOptions().override(**defaults), formats=[".mp4"], sheet=path)
        for row in read_rows(path)
    ]


def write_csv(tmp_path, content, encoding="utf-8"):
    (tmp_path / "jobs.csv").write_text(content, encoding=encoding, newline="\r\n")
    return tmp_path / "jobs.csv"


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ('text,output,emotion,rate,captions\n"نعم, شكرا",7,فرح,1.5,yes\n25,دروس/b.wav', "utf-8"),
        (
            "sep=;\nالنص;اسم الملف;العاطفة;السرعة;الترجمة\n"
            "نعم, شكرا;7;فرح;1,5;نعم\n25;دروس\\b.wav;;;\n",
            "cp1256",
        ),
        (
            "دروس\t\n\n\tName\t TEXT \tEmotion\tRate (x)\tCaptions\n"
            "\t7\tنعم, شكرا\tفرح\t١٥٠٪\tTRUE\n\t\t\n\tدروس/b.wav\t25",
            "utf-16",
        ),
    ],
)
def test_csv_dialects_give_same_jobs(tmp_path, content, encoding):
    assert read_jobs(write_csv(tmp_path, content, encoding)) == EXPECTED_JOBS


def test_read_rows_skips_cover_sheet_and_title(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["تعليمات"])
    table = workbook.create_sheet()
    for row in (["دروس"], [], ["النص", "الاسم", "الشعور", "السرعة", "captions"]):
        table.append(row)
    table.append(["نعم, شكرا", 7, "فرح", 1.5, True])
    table.append([25, "دروس/b.wav"])
    workbook.save(tmp_path / "jobs.xlsx")
    assert read_jobs(tmp_path / "jobs.xlsx") == EXPECTED_JOBS
    assert [row.number for row in read_rows(tmp_path / "jobs.xlsx")] == [4, 5]


def test_defaults_fill_empty_cells(tmp_path):
    content = "text,emotion,strength\nنعم,,50%\nلا,fear:0.6+anger:0.4,0.5"
    first, second = read_jobs(write_csv(tmp_path, content), emotion=JOY)
    assert str(first.options.emotion) == "joy:0.5"
    assert str(second.options.emotion) == "fear:0.3+anger:0.2"
    assert first.outputs == (Path("jobs-0002.mp4"),)


def test_read_rows_reports_ambiguous_tabs_and_failed_formulas(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["text"], [0.25], ["=B1"], ["#REF!"]):
        workbook.active.append(row)
    workbook.active["A2"].number_format = "0%"
    workbook.create_sheet("week 2").append(["text"])
    workbook.save(tmp_path / "jobs.xlsx")
    with pytest.raises(avtts.InputError, match="tabs Sheet, week 2; choose one"):
        read_rows(tmp_path / "jobs.xlsx")
    percent, *formulas = read_rows(tmp_path / "jobs.xlsx", tab="Sheet")
    assert percent.cells == {"text": "25%"}
    assert [row.error.code for row in formulas] == ["row_formula_without_result"] * 2


def test_read_rows_warns_of_unknown_column(tmp_path):
    with pytest.warns(avtts.AvttsWarning, match="left unread: emotoin"):
        read_jobs(write_csv(tmp_path, "text,emotoin\nنعم,joy"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("نعم,joy", "no column of text"),
        ("text\n", "from 1 to 100,000 rows"),
        ("text,النص\na,b", "two columns for the text"),
        ("text\nنعم, شكرا", "quotes around text"),
        ("text\n#DIV/0!", "has no result"),
        ("text\n=A1&B1", "has no result"),
        ("text\n=1+1", "has no result"),
        ("text\n=sum(A1)", "has no result"),
        ("text\n=ورقة1!A2", "has no result"),
        ("text,output,\nنعم, شكرا,x", "quotes around text"),
        ("text,rate\nنعم,fast", "cannot read 'fast' as the option rate"),
        ("text,output\nنعم,a.avi", "cannot tell the format"),
        *(
            (f"text,output\nنعم,{name}", "within the output directory")
            for name in ("../a", "/a", "a/../../b", "C:\\a", "..\\a")
        ),
    ],
)
def test_invalid_sheet_raises_input_error(tmp_path, content, cause):
    with pytest.raises(avtts.InputError, match=cause):
        read_jobs(write_csv(tmp_path, content))


def create_workbook(*rows):
    """Create a workbook of `rows`. A tuple is a value with its number format."""
    workbook = openpyxl.Workbook()
    for row_number, row in enumerate(rows, 1):
        for column_number, entry in enumerate(row, 1):
            value, number_format = entry if isinstance(entry, tuple) else (entry, "General")
            workbook.active.cell(row_number, column_number, value).number_format = number_format
    return workbook


def save_and_read(workbook, directory, replacements=None):
    """Save `workbook`, apply `replacements` to its XML, and read its rows."""
    workbook.save(directory / "saved.xlsx")
    with (
        zipfile.ZipFile(directory / "saved.xlsx") as source,
        zipfile.ZipFile(directory / "jobs.xlsx", "w") as target,
    ):
        for name in source.namelist():
            xml = re.sub(r"<v></v>|<v ?/>", "<v/>", source.read(name).decode())
            for old, new in (replacements or {}).items():
                xml = xml.replace(old, new)
            target.writestr(name, xml)
    return read_rows(directory / "jobs.xlsx")


@pytest.mark.parametrize(
    ("column", "entry", "expected"),
    [
        ("text", (501234567, "0000000000"), "0501234567"),
        ("text", (4.5, '"$"0.00'), "$4.50"),
        ("text", (4.5, BUILTIN_FORMATS[44]), "$4.50"),
        ("text", (MARCH_5, "m/d/yy"), "05/03/2024"),
        ("text", (MARCH_5, BUILTIN_FORMATS[14]), "2024-03-05"),
        ("text", True, "TRUE"),
        ("text", "سطر_x000D_\nثان _xD83D__xDE00_", "سطر\nثان 😀"),
        ("text", CellRichText("كلمة ", TextBlock(InlineFont(b=True), "مهمة")), "كلمة مهمة"),
        ("output", (7, "000"), "007"),
        ("output", (MARCH_5, "m/d/yy"), "3-5-24"),
        ("rate", (1.25, "0"), "1.25"),
        ("fps", (29.97, "0"), "29.97"),
        ("strength", (0.555, "0%"), "0.555"),
        ("seed", (1234, "#,##0.00"), "1234"),
        ("seed", (MARCH_5, "yyyy-mm-dd"), "2024-03-05"),
    ],
)
def test_cell_is_read_in_form_of_its_column(tmp_path, column, entry, expected):
    (row,) = save_and_read(create_workbook(["input", column], ["a.txt", entry]), tmp_path)
    assert row.cells[column] == expected


@pytest.mark.parametrize("uses_iso_dates", [False, True])
def test_date_is_read_in_1904_workbook(tmp_path, uses_iso_dates):
    workbook = create_workbook(["text"], [(MARCH_5, "dd/mm/yyyy")])
    workbook.epoch, workbook.iso_dates = MAC_EPOCH, uses_iso_dates
    assert save_and_read(workbook, tmp_path)[0].cells == {"text": "05/03/2024"}


@pytest.mark.parametrize("serial", [-1, 0, 501234567])
def test_date_out_of_range_fails_its_row(tmp_path, serial):
    (row,) = save_and_read(create_workbook(["text"], [(serial, "dd/mm/yyyy")]), tmp_path)
    assert row.error.code == "row_date_out_of_range"


@pytest.mark.parametrize(
    ("replacements", "expected_cells"),
    [
        ({"<v/>": "<v>3</v>"}, {"text": "نعم", "output": "3"}),
        ({"<v/>": "<v>0</v>", 'fullCalcOnLoad="1"': ""}, {"text": "نعم", "output": "0"}),
        ({"><f>": ' t="str"><f>'}, {"text": "نعم"}),
        ({"<v/>": "<v>0</v>"}, {}),  # the placeholder of a library that cannot calculate
        ({"><f>": ' t="str"><f>', "<v/>": ""}, {}),
        ({"><f>": ' t="e"><f>', "<v/>": "<v>#SPILL!</v>"}, {}),
    ],
)
def test_formula_is_read_only_if_result_is_cached(tmp_path, replacements, expected_cells):
    workbook = create_workbook(["text", "output"], ["نعم", "=C1"])
    (row,) = save_and_read(workbook, tmp_path, replacements)
    assert row.cells == expected_cells
    assert (row.error is None) == bool(expected_cells)


def test_merged_cell_reaches_each_row_with_content(tmp_path):
    workbook = create_workbook(["text", "emotion", "head"], ["أ", "joy"], ["ب"], [], ["ج"])
    for cell_range in ("B2:C4", "A3:A4"):
        workbook.active.merge_cells(cell_range)
    assert [row.cells for row in save_and_read(workbook, tmp_path)] == [
        {"text": "أ", "emotion": "joy"},
        {"text": "ب", "emotion": "joy"},
        {"text": "ج"},
    ]


def test_hidden_row_is_read_with_warning(tmp_path):
    workbook = create_workbook(["text"], ["أ"], ["ب"])
    workbook.active.row_dimensions[3].hidden = True
    with pytest.warns(avtts.AvttsWarning, match="hidden row 3"):
        assert len(save_and_read(workbook, tmp_path)) == 2


@pytest.mark.parametrize("number_format", ["0_);(0)", "0;[Red]0"])
def test_negative_number_without_minus_sign_warns(tmp_path, number_format):
    with pytest.warns(avtts.AvttsWarning, match="row 2: the number -5 .* no minus sign"):
        save_and_read(create_workbook(["text"], [(-5, number_format)]), tmp_path)


def test_damaged_workbook_raises_input_error(tmp_path):
    with pytest.raises(avtts.InputError, match="is not a workbook"):
        save_and_read(create_workbook(["text"], ["نعم"]), tmp_path, {"</sheetData>": ""})
