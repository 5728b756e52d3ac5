"""CSV as people and their programs save it."""
import contextlib
import math
import os
import random
import subprocess
import time

from harness import ANISO, ProgramTest, as_csv, covariance, gaussian_rows, parse

ROWS = [[1.5, -2.0], [3.25, 40.0], [0.5, 7.0]]
CLEAN = "1.5,-2.0\n3.25,40.0\n0.5,7.0\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def each_line(form, text=CLEAN):
    return "".join(form.format(line, i, i + 1) + "\n" for i, line in enumerate(text.splitlines()))


def means_of(rows):
    return [[math.fsum(column) / len(rows)] for column in zip(*rows)]


# Each form, and what standard error must mention. With None it must stay silent.
SAME = {
    "semicolons": (SEMICOLONS, None),
    "semicolons and points": (CLEAN.replace(",", ";"), None),
    "tabs": (CLEAN.replace(",", "\t"), None),
    "tabs and decimal commas": (SEMICOLONS.replace(";", "\t"), None),
    "spaces and decimal commas": (SEMICOLONS.replace(";", " "), None),
    "aligned": (" 1.5   -2\n 3.25\t 40 \n .5 \t  +7.\n", None),
    "padded": (CLEAN.replace(",", " ,\t"), None),
    "bars": (CLEAN.replace(",", "|"), None),
    "quoted": (each_line('"{}"').replace(",", '","'), None),
    "quoted decimal commas": ('"1,5","-2,0"\n"3,25",40\n"0,5",7\n', None),
    "typographic": (CLEAN.replace("-", "\u2212").replace("40", "\u00a0\uff140"), None),
    "fortran": ("1.5D0,-0.2d+01\n325E-2,4e1\n0.5,7\n", None),
    "crlf": (CLEAN.replace("\n", "\r\n"), None),
    "cr": (CLEAN.replace("\n", "\r"), None),
    "no last newline": (CLEAN.strip(), None),
    "bom": (CLEAN.encode("utf-8-sig"), None),
    "utf-16": (CLEAN.encode("utf-16"), None),
    "utf-16, big-endian": (("\ufeff" + CLEAN).encode("utf-16-be"), None),
    "header": ("a,b\n" + CLEAN, "header on line 1"),
    "latin-1 header": (("größe,b\n" + CLEAN).encode("latin-1"), "header"),
    "header over two lines": ('"a\n""# 1""","b,c"\n' + CLEAN, "header on line 1"),
    "header and units": ("a,b\nm,kg\n" + CLEAN, "header on line 2"),
    "title": ('Run 7, 5" disks\n\na,b\n' + CLEAN, "1 title line"),
    "title with a number": ("Samples:,3\na,b\n" + CLEAN, "1 title line"),
    "title from a number": ("2024 results\na b\n" + CLEAN.replace(",", " "), "1 title line"),
    "title alone": ("My small data set\n" + CLEAN.replace(",", " "), "1 title line"),
    "padded title": ("Results;\n;\na;b\n" + SEMICOLONS, "1 blank row"),
    "excel's hint": ("sep=;\n" + SEMICOLONS, "1 title line"),
    "comments": ("# it's \"odd\n" + each_line("{} # note") + "  # end\n", "5 comments"),
    "comments with commas": ("a,b # names\n" + each_line("{} # m, kg"), "4 comments"),
    "markdown fence": ("```csv\na,b\n" + CLEAN + "```\n", "2 comments"),
    "blank rows": ("\n" + CLEAN.replace("\n", "\n \n"), "4 blank rows"),
    "empty edge columns": (",a,b,\n" + each_line(",{},"), "2 empty columns"),
    "savetxt": ("# a b\n" + as_csv(ROWS, "%.18e").replace(",", " "), "1 comment"),
    "pandas": (",a,b\n" + each_line("{1},{0}"), "index column"),
    "pandas, numbered": (",0,1\n" + each_line("{1},{0}"), "index column"),
    "pandas, no index": ("0,1\n" + CLEAN, "header on line 1"),
    "pandas, labels": (",a,b\n" + each_line("2024-01-0{2},{0}"), "index column"),
    "pandas, years": (",2019,2020\n" + each_line("{1},{0}"), "index column"),
    "pandas, levels by name": (",0.1,0.5\n" + each_line("row{1},{0}"), "index column"),
    "pandas, # in names": (",run #1,run #2\n" + each_line("{1},{0}"), "index column"),
    "pandas, # in labels": (",a,b\n" + each_line("run #{2},{0}"), "index column"),
    "pandas, twice": (",Unnamed: 0,a,b\n" + each_line("{1},{1},{0}"), "2 index columns"),
    "pandas, spaces": ((",0,1\n" + each_line("{1},{0}")).replace(",", " "), "index column"),
    "pandas, spaces, filtered": (" a b\n0 1.5 -2.0\n7 3.25 40.0\n3 0.5 7.0\n", "index column"),
    "comment in capitals": ("#NVIDIA run\n#NOTE!\n#NOTE! 3 rows\n" + CLEAN, "3 comments"),
    "indented title": (" Values\n" + each_line(" {}").replace(",", " "), "1 title line"),
    "write.csv": ('"","V1","V2"\n' + each_line('"{2}",{0}'), "index column"),
    "write.csv, numbered": ('"","1","2"\n' + each_line('"{2}",{0}'), "index column"),
    "write.csv2": ('"";"V1";"V2"\n' + each_line('"{2}";{0}', SEMICOLONS), "index column"),
    "write.table": (('"V1","V2"\n' + each_line('"{2}",{0}')).replace(",", " "), "index column"),
    "dates": ("Date,a,b\n" + each_line("2024-01-0{2},{0}"), "1 label column: 1 (Date)"),
    "dates in words": (each_line("{2} Mar 2024,{0}"), "label column"),
    "times": (each_line("0{2}.03.2024 12:30;{0}", SEMICOLONS), "label column"),
    "quarters": (each_line("2024Q{2},{0}"), "label column"),
    "dates under tickers": ("Date,7203,6758\n" + each_line("1/{2}/24,{0}"), "header on line 1"),
    "dates as integers": ("Date,a,b\n" + each_line("2024010{2},{0}"), "index column"),
    "dates as names": (",2024-01,2024-02\n" + each_line("x{2},{0}"), "header on line 1"),
    "classes": (each_line("{},oak"), "1 label column: 3"),
    "classes between": ("1.5,oak,-2\n3.25,NA,40\n0.5,,7\n", "1 label column: 2"),
    "more labels than numbers": (each_line("oak;ash;elm;{0}", SEMICOLONS), "3 label columns"),
    "labels with spaces": (each_line("item {2},{0}").replace(",", "\t"), "label column"),
    "quoted labels": (each_line('"Smith, ""J"" {2}",{0}'), "label column"),
    "pandas, spaces, years": (" 2019 2020\n" + each_line("x{1},{0}").replace(",", " "), "header"),
    "numbered under a named index": ("name,0,1\n" + each_line("x{1},{0}"), "header on line 1"),
    "named index": ("id,a,b\n" + each_line("{1},{0}"), "1 index column: 1 (id)"),
    "named index, filtered": ("PassengerId,a,b\n" + each_line("{2}{2},{0}"), "index column"),
    "# in every label": (",a,b\n" + each_line("#{2},{0}"), "index column"),
    "# within labels": (each_line("run # {2},{0}"), "label column"),
    "# in the first label": ("#1,1.5,-2\nb,3.25,40\nc,0.5,7\n", "label column"),
    "commented-out rows": ("#seed,42\n" + CLEAN + "#8.5,9\n# 1,2\n#a,b,c\n", "4 comments"),
    "two levels": (",gdp,gdp\n,2019,2020\n" + each_line("{2}{2},{0}"), "header on line 2"),
    "two levels, named index": (",g,g\n,1,2\nrow,,\n" + each_line("{1},{0}"), "header on line 3"),
    "two levels of text": (",g,g\n,a,b\nrow,,\n" + each_line("x{1},{0}"), "header on line 3"),
    "footer": (CLEAN + "\nSource: a survey, 2024\nCopyright\n", "2 footer lines"),
    "footer right below": (",a,b\n" + each_line("x{1},{0}") + "Made up\n", "1 footer line"),
    "padded footer": (SEMICOLONS + "Made up;\n", "1 footer line"),
    "totals": ("x,a,b\n" + each_line("x{1},{0}") + "Total,5.25,45\n", "1 footer line"),
    "pandas' margins": (",a,b\n" + each_line("x{1},{0}") + "All,5.25,45\n", "1 footer line"),
    "R's margins": ('"","a","b"\n' + each_line('"{2}",{0}') + '"Sum",5.25,45\n', "1 footer line"),
    "two summaries": (each_line("x{1},{0}") + "Grand Total,5,45\nMean,2,15\n", "2 footer lines"),
    "commented out beside an index": (",a,b\n" + each_line("{1},{0}") + "#3,7,8\n", "1 comment"),
    "quantities as names": ("25%,1Y\n" + CLEAN, "header on line 1"),
    "quoted fractions as names": ('"0.1","0.5"\n' + CLEAN, "header on line 1"),
    "hashes": (each_line("{2}51427d9-42a9,{0}"), "label column"),
    "file names": (each_line("00{2}.png,{0}"), "label column"),
    "spacer column": ("a,,b\n" + CLEAN.replace(",", ",,"), "1 empty column: 2"),
    "one octave variable": ("# name: X\n# type: matrix\n" + CLEAN.replace(",", " "), "2 comments"),
    "write.table, unquoted": ("V1,V2\n" + each_line("row{2},{0}"), "index column"),
}

REFUSED = {
    "1,2\n3\n": ", line 2, column 2: the row has 1 cell",
    "1,2\n\n# c\n3,4,5\n": ", line 4, column 3: the row has 3 cells",
    "a,b,c\n1,2\n": ", line 1, column 1: the header has 3 cells",
    "a,b\n5,2,3\n": ", line 1, column 1: the header has 2 cells",
    "a b\n1 2 3\n2 5 6\n": ", line 1, column 1: the header has 2 cells",
    "a b\n7 2.5 3\n2 5 6\n": ", line 1, column 1: the header has 2 cells",
    " a b\n0.5 2 3\n1.5 5 6\n": ", line 1, column 1: the header has 2 cells",
    "1,2\n#SPILL!,4\n5,6\n": ", line 2, column 1: '#SPILL!' is not",
    "1,2\n#N/A N/A,4\n5,6\n": ", line 2, column 1: '#N/A N/A' is not",
    "1;2\n#NV;4\n5;6\n": ", line 2, column 1: '#NV' is not",
    "1;2\n#¿NOMBRE?;4\n5;6\n": ", line 2, column 1: '#¿NOMBRE?' is not",
    "1,,3\n4,5,6\n": ", line 1, column 2: the cell is empty",
    ",2,3\n4,5,6\n": ", line 1, column 1: the cell is empty",
    ",2,3\n1,5,6\n2,7,8\n": ", line 1, column 1: the cell is empty",
    ",2,3\n0,5,6\n0,7,8\n": ", line 1, column 1: the cell is empty",
    ",2,3\nx,5,6\n4,7,8\n": ", line 1, column 1: the cell is empty",
    "1,2,\n4,5,6\n": ", line 1, column 3: the cell is empty",
    "1\t\t3\n4\t5\t6\n": ", line 1, column 2: the cell is empty",
    "a,b,c\n1,2,\n4,5,\n": ", line 2, column 3: the cell is empty",
    'a\n1\n""\n2\n': ", line 3, column 1: the cell is empty",
    ",2019,2020\n7,5,6\n": ", line 1, column 1: this row may name the columns",
    "Good,1\n" + "Average,2\n" * 3: ", line 2, column 1: the table ends here",
    "x,1\nTotal,2\ny,3\n": ", line 2, column 1: the table ends here",
    ",a,b\n0.5,7\n0,1.5,2\n1,3,4\n": ", line 2, column 3: the row has 2 cells",
    "1,2,\n" * 200 + "1,2,3\n": ", line 201, column 3: '3' is in a column that is empty",
    "x,2\n3,4\n5,6\n": ", line 1, column 1: 'x' is not a number",
    "NA,NA\n3,4\n5,6\n": ", line 1, column 1: 'NA' is not",
    "(3)\n4\n5\n": ", line 1, column 1: '(3)' is not",
    "1,2\n#N/A,4\n5,6\n": ", line 2, column 1: '#N/A' is not",
    "a,b\n1,2\na,b\n3,4\n": ", line 3, column 1: 'a' is not",
    ",a\nx,1\n,a\ny,2\nz,3\n": ", line 3, column 2: 'a' is not",
    "1,2\n3,0x10\n": ", line 2, column 2: '0x10' is not",
    "1,2\n3,\x1b[2J\n": ", line 2, column 2: '?[2J' is not",
    "1,2\n3,nan\n": ", line 2, column 2: the cell is NaN",
    "1,2\n-Inf,3\n": ", line 2, column 1: the cell is infinite",
    "1,2\n3,1e999\n": ", line 2, column 2: '1e999' is too large",
    '1,2\n"3,4\n': ", line 2: a quote opens",
    "1,5;2\n3.5;4\n": ", line 2, column 1: the point in '3.5' may mark decimals or thousands",
    "1;2\n" * 200 + "3.5;4\n": ", line 201, column 1: the point in '3.5' may mark decimals",
    "1;2\n1.234,5;4\n": ", line 2, column 1: '1.234,5' is not a number; save it without thousands",
    "1;2\n1\u00a0234,5;4\n": ", line 2, column 1: '1\u00a0234,5' is not a number; save it without",
    "a,b\n1,cat\n2,3\n": ", line 2, column 2: 'cat' is not a number; --columns",
    "1,cat\n" * 200 + "1,3\n": ", line 201, column 2: '3' is in a column that is text",
    "1,2\n#####,4\n5,6\n": ", line 2, column 1: '#####' is not",
    "x\n1\n#NV\n5\n": ", line 3, column 1: '#NV' is not",
    "n,a\nx,\ny,1\nz,2\n": ", line 2, column 2: the cell is empty; --missing drop",
    "x,1,2\ny,3,4\nz,5": ", line 3, column 3: the row has 2 cells",
    "1,2\n3,4\n\nSecond table\n5,6\n": ", line 4, column 1: the table ends here",
    "1\n9007199254740993\n": ", line 2, column 1: no double holds 9007199254740993 exactly",
    "%%MatrixMarket matrix array real general\n1\n2\n": ", line 1: this is Matrix Market",
    "# name: a\n1 2\n# name: b\n3 4\n": ", line 3: this is a second Octave variable",
    "# name: a\n# type: sparse matrix\n1 1 2\n": ", line 2: this is a packed Octave matrix",
    "1\t2\n3\t1,234\n": ", line 2, column 2: the comma in '1,234' may mark decimals or thousands",
    "1;1.234\n3;4\n": ", line 1, column 2: the point in '1.234' may mark decimals or thousands",
    "weight\n1,5\n2,25\n": ", line 2, column 1: the comma may part two columns",
    "1,5\n2,05\n": ", line 1, column 1: the comma may part two columns",
    "a,b\n": ", line 1, column 1: there is text, but no row",
    '""\n': ", line 1, column 1: there is text, but no row",
    "# nothing\n": ": there are no rows",
    "PK\x03\x04": ": the zip archive is damaged",
}


class Csv(ProgramTest):
    def test_every_form_gives_the_clean_result(self):
        clean = self.result("cov -", stdin=CLEAN.encode())
        self.assert_close(clean, covariance(ROWS))
        for name, (content, note) in SAME.items():
            with self.subTest(name):
                self.assertEqual(self.result("cov " + self.write("x.csv", content)), clean)
                if note:
                    self.assertIn(note, self.notes)
                else:
                    self.assertEqual(self.notes, "")

    def test_faults_are_placed(self):
        for content, message in REFUSED.items():
            with self.subTest(content[:40]):
                self.assert_refused("cov " + self.write("x.csv", content), "x.csv" + message)

    def test_flags_settle_what_is_ambiguous(self):
        for content, flags, mean in [("w\n1,5\n2,25\n", "--decimal comma", [1.875]),
                                     ("w\n1,5\n2,25\n", "--decimal point", [1.5, 15]),
                                     ("1,500\t2\n", "--decimal comma", [1.5, 2]),
                                     ("1.500;2\n", "--decimal point", [1.5, 2]),
                                     ("1.500;0.250\n", "", [1.5, 0.25]),
                                     ("400,410\n1,2\n", "--header yes", [1, 2]),
                                     ("0,1\n1.0,2.0\n", "--header no", [0.5, 1.5])]:
            with self.subTest(content):
                self.write("x.csv", content)
                self.assert_prints(f"cov x.csv --only mean {flags}", [[m] for m in mean])
        self.assert_refused("cov - --decimal comma", "the point in '1.5'", stdin=b"1.5;2\n")
        self.assert_refused("cov - --header yes", "header has 2", stdin=b"a b\n7 2 3\n2 5 6\n")
        self.assert_refused("cov - --header yes", "no row of numbers", stdin=b"1,2\n")

    def test_numbers_in_a_title_or_header_leave_two_columns_of_integers_apart(self):
        for top in "Table 1\nx,y", "2024 results\nx,y", "Day 3 of 7\n\nx,y", "sample 1,sample 2":
            with self.subTest(top):
                self.assert_prints("cov - --only mean", [[5], [3]],
                                   stdin=f"{top}\n4,2\n6,4\n".encode())

    def test_indented_rows_under_an_indented_title_are_all_data(self):
        for first in "12", "12.0":
            self.assert_prints("cov - --only mean", [[10], [2], [3]],
                               stdin=f" Sample data\n {first} 1 2\n  8 3 4\n".encode())

    def test_a_quantity_is_no_label(self):
        for cell in ("12%", "$5", "US$ 5", "€5", "5 €", "(3)", "<0.1", "5 kg", "USD 1.50", "CHF 5",
                     "1 234", "True", "FALSE", "tensor(1.5)", "np.float64(-2)"):
            with self.subTest(cell):
                self.write("x.csv", f"a;b\n1.5;{cell}\n2.5;{cell}\n")
                self.assert_refused("cov x.csv", f"line 2, column 2: '{cell}' is not a number")
                self.assert_prints("cov x.csv --columns a", [[0.5]])

    def test_a_row_that_may_be_a_header_is_asked_about(self):
        fractions, integers = gaussian_rows(8, 2), [[40 + i % 3, 7 - i % 2] for i in range(8)]
        for top, rows in [([2019, 2020], fractions[:2]), ([2015, 1990], integers),
                          ([7203, 6758], integers), ([2, 1], fractions), ([0, 1], integers),
                          ([0], [row[:1] for row in fractions]), ([0], [[5], [9]]),
                          ([400.5, 401.5, 402.5], gaussian_rows(8, 3)),
                          ([0.1, 0.5, 0.9], gaussian_rows(8, 3)), ([2019.0, 2020.0], integers),
                          ([0.1, 0.5, 0.9], [row + [3] for row in integers]),
                          ([1, 2, 3], [row + [3] for row in integers * 2])]:
            with self.subTest(top):
                self.write("x.csv", [top] + rows)
                self.assert_refused("cov x.csv", "line 1, column 1: this row may name the columns")
                self.assert_prints("cov x.csv --header yes", covariance(rows))
                self.assert_prints("cov x.csv --header 1", covariance(rows))
                self.assert_prints("cov x.csv --header no", covariance([top] + rows))
        self.assert_refused("cov -", "line 2, column 1: this row may name the columns",
                            stdin=b"Two years\n2019 2020\n1.5 2.5\n3.5 1.5\n")
        self.write("x.csv", "gdp,gdp\n2019,2020\n" + CLEAN)
        self.assert_refused("cov x.csv", "--header 2 if it is a header, or else --header yes")
        self.assert_prints("cov x.csv --header 2", covariance(ROWS))
        self.assert_prints("cov x.csv --header yes", covariance([[2019, 2020]] + ROWS))

    def test_a_column_that_may_be_an_index_is_asked_about(self):
        fractions, integers = gaussian_rows(8, 2), [[4 + i % 3, i % 2] for i in range(8)]
        shuffled = [17, 3, 40, 8, 29, 11, 5, 32]
        for header, index, rows in [("", range(3), fractions), ("n,a,b\n", range(1, 9), integers),
                                    ("year,a,b\n", range(2024, 2016, -1), fractions),
                                    ("n,a,b\n", [i**3 for i in range(12)], gaussian_rows(12, 2)),
                                    ("", [3, 0, 6, 2, 7, 4, 1, 5], integers),
                                    ("", [*range(4), *range(4)], integers),
                                    ("n,a,b\n", [3, 0, 6, 2, 7, 4, 1, 5], fractions),
                                    ("", shuffled, fractions), ("id,a,b\n", shuffled, integers)]:
            with self.subTest(header=header, index=index):
                whole = [[i] + row for i, row in zip(index, rows)]
                self.write("x.csv", header + as_csv(whole))
                self.assert_refused("cov x.csv", "give --index 1 or --index none")
                self.assert_prints("cov x.csv --index 1", covariance(rows[:len(whole)]))
                self.assert_prints("cov x.csv --index none", covariance(whole))

    def test_the_inner_level_of_an_index_is_asked_about(self):
        self.write("x.csv", "".join(f"g{i // 5},{i % 5},{i * i % 7}\n" for i in range(10)))
        self.assert_refused("cov x.csv", "give --index 2")

    def test_plain_samples_raise_no_question(self):
        generator = random.Random(1)
        for _ in range(40):
            form = generator.choice(["%.17g", "%.2f", "%.3e", "%.4g", "%.1f"])
            scale, offset = generator.choice([1, 30]), generator.choice([0, 2000])
            rows = gaussian_rows(30, generator.randint(2, 5), generator.random())
            text = as_csv([[offset + scale * cell for cell in row] for row in rows], form)
            with self.subTest(text[:60]):
                self.assert_prints("cov -", covariance(parse(text)), 1e-9, stdin=text.encode())
                self.assertEqual(self.notes, "")

    def test_plain_tables_raise_no_question(self):
        fractions = gaussian_rows(8, 2)
        doses = [[dose] + row for dose, row in zip([1, 2, 5, 10, 20, 50, 100, 200], fractions)]
        for header, rows in [("", [[3 * i + j for j in (1, 2, 3)] for i in range(8)]),
                             ("", [[abs(i - j) for j in range(8)] for i in range(8)]),
                             ("", [[i**3, i % 3] for i in range(2, 10)]),
                             ("", [[0, 1, 0]] + gaussian_rows(8, 3)),
                             ("", [[n] + row for n, row in zip([3, 9, 4, 3, 12, 5], fractions)]),
                             ("dose,a,b\n", doses)]:
            with self.subTest(rows):
                self.write("x", header + as_csv(rows))
                self.assert_prints("cov x", covariance(rows))
        rows = [[2020 + i] + row for i, row in enumerate(fractions)]
        self.write("x", ",year,a,b\n" + as_csv([[i] + row for i, row in enumerate(rows)]))
        self.assert_prints("cov x", covariance(rows))

    def test_results_read_back(self):
        self.write("x", ",a,b,Total\n" + each_line("x{1},{0},{2}"))
        self.write("flat", [[0.5, -4, 2], [0.5, 4, 2], [0.5, 0, 7], [0.5, 0, -3]])
        self.write("graded", [[1e8, 3000.5, 2000.5, 1000.5, 500.5, 400.5]] + [
            [c] + [1.25 * (i == j) for j in range(5)]
            for i, c in enumerate([3000.5, 2000.5, 1000.5, 500.5, 400.5])])
        self.write("counts", [[i + j + 1 + 50 * (i == j == 7) for j in range(8)] for i in range(8)])
        lines = ["cov x", "cov x --only diagonal", "cov flat --only diagonal", "cov counts",
                 "spectrum flat", "noise flat --shape srec --trace 1 --draws 7 --seed 1",
                 "scale graded --trace 100000006.25"]
        for i, means in enumerate([[0, 1.5, 2.5], [0, 5], [2020, 1.5], [7203, 1, 2, 1, 2, 3]]):
            lines.append(f"cov {self.write(f'm{i}', [means])} --only mean")
        for line in lines:
            for flag in "", "--labels":
                with self.subTest(line + flag):
                    text = self.aniso(f"{line} {flag}").stdout.encode()
                    self.assert_prints("cov - --only mean", means_of(self.result(line)), stdin=text)
        self.result("spectrum flat --directions top")
        directions = parse((self.folder / "top").read_text())
        self.assert_prints("cov top --only mean", means_of(directions))

    def test_only_a_doubtful_first_cell_gets_a_point(self):
        for line, given, text in [("cov - --only mean", b"0,1.5\n", "0.0\n1.5\n"),
                                  ("cov - --only mean", b"3,0\n", "3\n0\n"),
                                  ("cov -", b"1,2\n3,5\n5,2\n", "4,0\n0,3\n")]:
            self.assertEqual(self.aniso(line, stdin=given).stdout, text)

    def test_short_decimals_are_exact(self):
        generator = random.Random(1)
        for decimals in range(15):
            sizes = [10**generator.randint(0, 15 - decimals) for _ in range(300)]
            cells = [f"{generator.uniform(-size, size):.{decimals}f}" for size in sizes]
            line = ("0.5," + ",".join(cells) + "\n").encode()
            self.assertEqual(self.result("cov - --only mean --decimal point", stdin=line),
                             [[0.5]] + [[float(cell)] for cell in cells])

    def test_other_encodings_are_named(self):
        for encoding, text in [("utf-16-be", CLEAN), ("utf-32-le", "é,b\n" + CLEAN),
                               ("cp1252", CLEAN.replace("40", "\u00a040"))]:
            with self.subTest(encoding):
                self.write("x.csv", text.encode(encoding))
                self.assert_refused("cov x.csv", "--encoding")
                name = encoding.replace("-be", "be").replace("-le", "le")
                self.assert_prints(f"cov x.csv --encoding {name}", covariance(ROWS))
        self.assert_prints("cov - --encoding latin1", covariance(ROWS),
                           stdin=CLEAN.encode("utf-16"))
        self.assert_refused("cov x.csv --encoding ascii", "line 2: this is not text in its")
        self.assert_refused("cov x.csv --encoding klingon", "unknown encoding 'klingon'")

    def test_text_over_many_blocks(self):
        rows = gaussian_rows(3000, 2)
        text = "".join(f"\U0001d465é{i},{a!r},{b!r}\r\n" for i, (a, b) in enumerate(rows))
        for encoding in "utf-8", "utf-16":
            self.assert_prints("cov -", covariance(rows), stdin=text.encode(encoding))
            self.assertNotIn("blank", self.notes)

    def test_every_double_is_read_and_written_exactly(self):
        generator = random.Random(1)
        row = [math.ldexp(generator.uniform(-1, 1), generator.randint(-size, size))
               for size in (60, 1000) for _ in range(1000)] + [0.0, 1e15, 1e-4, 2.0**63, 1e22]
        for form in "%r", "%.18e", "%.40g":
            self.assertEqual(self.result("cov - --only mean", stdin=as_csv([row], form).encode()),
                             [[cell] for cell in row])

    def test_wide_rows_under_a_title_and_a_wide_header(self):
        rows = gaussian_rows(2, 40000)
        self.write("x.csv", "Title\n" + ",".join(["a long name"] * 40000) + "\n" + as_csv(rows))
        self.assert_prints("cov x.csv --only trace", [[sum((a - b)**2 / 2 for a, b in zip(*rows))]])
        self.assert_prints("cov x.csv --only mean", [[(a + b) / 2] for a, b in zip(*rows)])

    def test_a_slow_file_shows_progress_on_a_terminal(self):
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        with subprocess.Popen([ANISO, "cov", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              stderr=terminal) as process:
            os.close(terminal)
            # More than a pipe holds, so the program is reading when the pause starts.
            process.stdin.write(CLEAN.encode() * 10000)
            time.sleep(1.1)
            process.communicate(CLEAN.encode() * 10000)
        self.assertEqual(process.returncode, 0)
        shown = b""
        # A terminal hands over its text in pieces, and ends it with an error.
        with contextlib.suppress(OSError):
            while piece := os.read(screen, 4096):
                shown += piece
        self.assertRegex(shown, rb"^(reading: \d+ MB\x1b\[K\r)+\x1b\[K$")

    def test_unreadable_files(self):
        self.assert_refused("cov missing.csv", "cannot read missing.csv: No such file")
        self.assert_refused("cov .", "cannot read .: Is a directory")
