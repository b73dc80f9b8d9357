import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from livemaze.errors import InputError
from livemaze.media.matrix_file import parse_matrix, read_matrix
from tests.files.samples import MATRIX, files_here, save_matrix

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)


def lines(rows, separator, form="{}", end="\n"):
    return "".join(separator.join(form.format(entry) for entry in row) + end for row in rows)


def parse(text):
    return parse_matrix(text.splitlines(keepends=True)).astype(int).tolist()


FORMS = {
    "spaces": lambda rows: lines(rows, " "),
    "aligned": lambda rows: lines(rows, "", "{:3}"),
    "tabs": lambda rows: lines(rows, "\t"),
    "commas": lambda rows: lines(rows, ","),
    "commas and spaces": lambda rows: lines(rows, ", ", end=",\n"),
    "semicolons": lambda rows: lines(rows, ";"),
    "packed": lambda rows: lines(rows, ""),
    "quoted": lambda rows: lines(rows, ",", '"{}"'),
    "no last line end": lambda rows: lines(rows, " ").strip(),
    "empty rows": lambda rows: "\n,,\n" + lines(rows, ",", end="\n\n") + ",,,\n",
    "empty first column": lambda rows: "".join(f",{line}" for line in lines(rows, ",").splitlines(True)),
    "title": lambda rows: "Maze 1\n" + lines(rows, " "),
    "title with a size": lambda rows: "My maze (10 x 10), level 1\n=====\n" + lines(rows, ""),
    "header": lambda rows: "a,b,c\n" + lines(rows, ","),
    "header of columns": lambda rows: (
        ",".join(f"col{n}" for n in range(len(rows[0]))) + "\n" + lines(rows, ",")
    ),
    "comments": lambda rows: "# 0 is free\n" + lines(rows, " ", end=" # row 1\n"),
    "markdown": lambda rows: "```text\n" + lines(rows, " ") + "```\n",
    "floats": lambda rows: lines(rows, " ", "{:.1f}"),
    "savetxt": lambda rows: lines(rows, " ", "{:.18e}"),
    "decimal commas": lambda rows: lines(rows, ";", "{},0", ";\n"),
    "json": json.dumps,
    "indented json": lambda rows: json.dumps(rows, indent=2),
    "json object": lambda rows: json.dumps({"name": "Maze 1", "maze": rows, "level": 1}),
    "indented json object": lambda rows: json.dumps({"rows": len(rows), "maze": rows}, indent=2),
    "python": lambda rows: "maze = [\n" + "".join(f"    {row},  # a row\n" for row in rows) + "]\n",
    "tuples": lambda rows: repr(tuple(map(tuple, rows))),
    "a list on each line": lambda rows: "".join(f"{row}\n" for row in rows),
    "numpy repr": lambda rows: repr(np.array(rows, np.int8)),
    "numpy print, wrapped": lambda rows: np.array2string(np.array(rows, float), max_line_width=12),
    "c": lambda rows: "int maze[4][5] = " + json.dumps(rows).replace("[", "{").replace("]", "}") + ";",
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_moves(form, livemaze):
    Path("m.txt").write_text(FORMS[form](MATRIX))
    assert read_matrix(Path("m.txt")).astype(int).tolist() == MATRIX
    run = livemaze("solve", "m.txt")
    assert run.status == 0 and "8 moves" in run.err


def test_a_list_of_packed_strings_is_read():
    assert parse('[\n "001",\n "100",\n]') == [[0, 0, 1], [1, 0, 0]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize("title", ["", "Labyrinthe d'été\n"])
def test_encodings_and_line_ends_change_nothing(encoding, line_end, title):
    Path("m.csv").write_text(title + lines(MATRIX, ","), encoding, newline=line_end)
    assert read_matrix(Path("m.csv")).astype(int).tolist() == MATRIX


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("0 0 0\n\n0 0\n", 3, "row of 2"),
        ("000\n0000\n", 2, "row of 4"),
        ("[[0, 0],\n [0]]", 2, "row of 1"),
        ("0 0\n0 2\n", 2, "'2'"),
        ("0 2\n0 0\n", 1, "'2'"),
        ("2 2\n0 0\n0 0\n", 1, "'2'"),
        ("0 0\n-1 0\n", 2, "'-1'"),
        ("0.0 1.0\n0.1 0.0\n", 2, "'0.1'"),
        ("0 1 0\n01 0\n", 2, "'01'"),
        ("0 1\n10\n", 2, "'10'"),
        ("S 0 1\n0 0 0\n", 1, "'S'"),
        ("x 0\n0 0\n", 1, "'x'"),
        ("S001\n0000\n", 1, "'S001'"),
        ("0x1\n000\n", 1, "'0x1'"),
        ("#DIV/0!,0\n0,0\n", 1, "'#DIV/0!'"),
        ("0 0 #\n0 0 #\n", 1, "'#'"),
        ("# 0 0\n0 0 0\n", 1, "'#'"),
        ("0 0 0\n1 1 0\n0 0 0\n\n0 1 1\n0 0 1\n1 0 0\n", 5, "second matrix"),
        ("0,0\n,\n1,0\n0,0\n", 3, "second matrix"),
        ("00\n\n10\n\n\n00\n\n00\n", 6, "second matrix"),
        ("00\n10\n# Maze 2\n00\n00\n", 4, "second matrix"),
        ("```\n00\n10\n```\n```\n00\n00\n```", 6, "second matrix"),
        ("[0, 0]\n[1, 0]\n\n[0, 0]\n[0, 0]\n", 4, "second matrix"),
        ("OO1O\n0010\n0000\n", 1, "typing slip"),
        ("Maze 1\nOOOO\n0010\n0000\n", 2, "typing slip"),
        ("o o l o\n0 0 1 0\n", 1, "typing slip"),
        ("0xx1\n0010\n", 1, "typing slip"),
        ("0,1,ab,cd\n0,0,1,0\n", 1, "typing slip"),
        ("nan 0\n0 0\n", 1, "'nan'"),
        ("0,,1\n0,1,\n", 1, "empty"),
        ("0,1,\n,1,0\n", 2, "empty"),
        ("0\t\t1\n0\t1\t\n", 1, "empty"),
        ("0 0\nsecond maze\n0 0\n", 2, "'second'"),
        ("[[0, 1],\n [true, 0]]", 2, "'true'"),
        ("[[0, 1],\n [1, 0]", 2, "never closed"),
        ("[[0, 1], 0, [1, 0]]", 1, "outside"),
        ("[[0, 1], [1, 0]]\n0 1\n", 2, "outside"),
        ("[[0, 1]]\n[[1, 0]]", 2, "not a row"),
        ("[[0, 1], []]", 1, "empty"),
        ('{"maze": [[0, 1]], "start": [0, 0]}', 1, "not a row"),
    ],
)
def test_what_is_not_a_matrix_is_refused_with_its_line(text, line, cause, livemaze):
    Path("m.txt").write_text(text)
    assert livemaze("solve", "m.txt").is_refusal("m.txt", f"line {line}:", cause)
    assert files_here() == ["m.txt"]


@seeded
@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=7)), st.sampled_from(list(FORMS)))
def test_any_matrix_comes_back_from_any_form(walls, form):
    rows = walls.astype(int).tolist()
    if form == "decimal commas" and len(rows[0]) == 1:
        return  # "0,0" alone is two entries
    assert parse(FORMS[form](rows)) == rows


@seeded
@given(st.text() | st.text("0101 ,;\t\n\n[]{}()\"'.e-#=x2"))
def test_any_text_is_read_or_refused(text):
    try:
        rows = parse(text)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert rows and rows[0] and parse(lines(rows, " ")) == rows
        assert sum(map(sum, rows)) <= text.count("1")


@seeded
@given(
    st.integers(0, 3),
    st.integers(0, 4),
    st.sampled_from("2x*?7S"),
    st.sampled_from(["", " ", ",", ";", "\t"]),
)
def test_one_bad_entry_anywhere_is_refused(row, column, entry, separator):
    rows = [list(each) for each in MATRIX]
    rows[row][column] = entry
    with pytest.raises(InputError, match=f"line {row + 1}:"):
        parse(lines(rows, separator))


@seeded
@given(st.integers(0, 3), st.sets(st.integers(0, 4), min_size=1), st.sampled_from(["", " ", ","]))
def test_letters_typed_for_digits_are_refused_in_any_row(row, columns, separator):
    rows = [list(each) for each in MATRIX]
    for column in columns:
        rows[row][column] = "Ol"[rows[row][column]]
    with pytest.raises(InputError, match=f"line {row + 1}:"):
        parse(lines(rows, separator))


def test_the_solved_file_marks_the_route_in_the_form_of_its_suffix(livemaze):
    for name in ("m.txt", "m.csv", "m.json"):
        assert livemaze("solve", save_matrix(name, [[0, 0], [1, 0]])).status == 0
    assert Path("m.solved.txt").read_text() == "* *\n1 *\n"
    assert Path("m.solved.csv").read_text() == "*,*\n1,*\n"
    assert json.loads(Path("m.solved.json").read_text()) == [["*", "*"], [1, "*"]]


def test_the_record_of_a_matrix(livemaze):
    run = livemaze("solve", "--json", save_matrix("m.txt", [[0, 0], [1, 0]]))
    assert (run.status, run.err, files_here()) == (0, "", ["m.txt"])
    assert run.maze == {
        "id": 0,
        "waypoints": [[0.5, 0.5], [1.5, 0.5], [1.5, 1.5]],
        "moves": [["right", 1], ["down", 1]],
        "corners": [[-0.5, -0.5], [1.5, -0.5], [1.5, 1.5], [-0.5, 1.5]],
        "position": None,
        "target": None,
        "attempt": None,
        "status": "solved",
        "route": [[0, 0], [1, 0], [1, 1]],
        "outline": [[-0.5, -0.5], [1.5, -0.5], [1.5, 1.5], [-0.5, 1.5]],
        "grid": [2, 2],
        "cells": [[0, 0], [0, 1], [1, 1]],
        "edges": [[1, 110], [0, 1000]],
    }


def test_a_blocked_matrix_exits_with_1(livemaze):
    run = livemaze("solve", save_matrix("m.txt", [[0, 1, 0], [1, 1, 0], [0, 0, 0]]))
    assert run.status == 1 and "-1" in run.err and files_here() == ["m.txt"]


def test_given_ends_are_column_and_row(livemaze):
    maze = livemaze(
        "solve", "--json", save_matrix(), "--start=2,0", "--goal=4,3", "--search", "backtrack"
    ).maze
    assert (maze["cells"][0], maze["cells"][-1]) == ([0, 2], [3, 4])
    assert livemaze("solve", "m.txt", "--goal=3,4").is_refusal("m.txt", "outside")
