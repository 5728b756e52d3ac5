"""CSV as people and their programs save it."""
from harness import ProgramTest, as_csv, covariance, gaussian_rows

ROWS = [[1.5, -2.0], [3.25, 40.0], [0.5, 7.0]]
CLEAN = "1.5,-2.0\n3.25,40.0\n0.5,7.0\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def each_line(form, text=CLEAN):
    return "".join(form.format(line, i, i + 1) + "\n" for i, line in enumerate(text.splitlines()))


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
    "utf-16 without a bom": (CLEAN.encode("utf-16-be"), None),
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
    "pandas, twice": (",Unnamed: 0,a,b\n" + each_line("{1},{1},{0}"), "2 unnamed index"),
    "pandas, spaces": ((",0,1\n" + each_line("{1},{0}")).replace(",", " "), "index column"),
    "pandas, spaces, filtered": (" a b\n0 1.5 -2.0\n7 3.25 40.0\n3 0.5 7.0\n", "index column"),
    "comment in capitals": ("#NVIDIA run\n#NOTE!\n#NOTE! 3 rows\n" + CLEAN, "3 comments"),
    "indented title": (" Values\n" + each_line(" {}").replace(",", " "), "1 title line"),
    "write.csv": ('"","V1","V2"\n' + each_line('"{2}",{0}'), "index column"),
    "write.csv, numbered": ('"","1","2"\n' + each_line('"{2}",{0}'), "index column"),
    "write.csv2": ('"";"V1";"V2"\n' + each_line('"{2}";{0}', SEMICOLONS), "index column"),
    "write.table": (('"V1","V2"\n' + each_line('"{2}",{0}')).replace(",", " "), "index column"),
    "write.table, unquoted": ("V1,V2\n" + each_line("row{2},{0}"), "index column"),
}

REFUSED = {
    "1,2\n3\n": ", line 2, column 2: the row has 1 cell",
    "1,2\n\n# c\n3,4,5\n": ", line 4, column 3: the row has 3 cells",
    "a,b,c\n1,2\n": ", line 1, column 3: the header has 3 cells",
    "a,b\n5,2,3\n": ", line 1, column 3: the header has 2 cells",
    "a b\n1 2 3\n2 5 6\n": ", line 1, column 3: the header has 2 cells",
    "a b\n7 2.5 3\n2 5 6\n": ", line 1, column 3: the header has 2 cells",
    " a b\n0.5 2 3\n1.5 5 6\n": ", line 1, column 3: the header has 2 cells",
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
    "1,5;2\n3.5;4\n": ", line 2, column 1: '3.5' has a point, but line 1 has a decimal comma",
    "1;2\n1.234,5;4\n": ", line 2, column 1: '1.234,5' is not a number; save it without thousands",
    "1;2\n1\u00a0234,5;4\n": ", line 2, column 1: '1\u00a0234,5' is not a number; save it without",
    "a,b\n1,cat\n": ", line 2, column 2: 'cat' is not a number; remove any column of text",
    "1\t2\n3\t1,234\n": ", line 2, column 2: the comma may mark decimals or thousands",
    "1;1.234\n3;4\n": ", line 1, column 2: the point may mark decimals or thousands",
    "weight\n1,5\n2,25\n": ", line 2, column 1: the comma may part two columns",
    "1,5\n2,05\n": ", line 1, column 1: the comma may part two columns",
    "0,1,2\n1,2.5,3\n4,5.5,6\n": ", line 1, column 1: the row 0, 1, 2... may be data",
    "a,b\n": ", line 1, column 1: there is text, but no row",
    '""\n': ", line 1, column 1: there are no numbers",
    "# nothing\n": ": there are no rows",
    "PK\x03\x04": ": this is a zip archive",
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
                                     ("400,410\n1,2\n", "--header yes", [1, 2]),
                                     ("0,1\n1.0,2.0\n", "--header no", [0.5, 1.5])]:
            with self.subTest(content):
                self.write("x.csv", content)
                self.assert_prints(f"cov x.csv --only mean {flags}", [[m] for m in mean])
        self.assert_refused("cov - --decimal comma", "with a decimal comma", stdin=b"1.5;2\n")
        self.assert_refused("cov - --header yes", "header has 2", stdin=b"a b\n7 2 3\n2 5 6\n")
        self.assert_refused("cov - --header yes", "no numbers", stdin=b"1,2\n")

    def test_numbers_in_a_title_or_header_leave_two_columns_of_integers_apart(self):
        for top in "Table 1\nx,y", "2024 results\nx,y", "Day 3 of 7\n\nx,y", "sample 1,sample 2":
            with self.subTest(top):
                self.assert_prints("cov - --only mean", [[5], [3]],
                                   stdin=f"{top}\n4,2\n6,4\n".encode())

    def test_indented_rows_under_an_indented_title_are_all_data(self):
        for first in "12", "12.0":
            self.assert_prints("cov - --only mean", [[10], [2], [3]],
                               stdin=f" Sample data\n {first} 1 2\n  8 3 4\n".encode())

    def test_counting_integers_are_data_with_a_note(self):
        self.assert_prints("cov - --only mean", [[1.5], [2.5], [3.5]], stdin=b"0,1,2\n3,4,5\n")
        self.assertIn("line 1 is read as data", self.notes)

    def test_a_column_that_counts_the_rows_is_data_with_a_note(self):
        for header in "", "id,a,b\n":
            self.assert_prints("cov - --only mean", [[1], [1.75], [15]],
                               stdin=(header + each_line("{1},{0}")).encode())
            self.assertIn("column 1 counts the rows", self.notes)

    def test_wide_rows_under_a_title_and_a_wide_header(self):
        rows = gaussian_rows(2, 40000)
        self.write("x.csv", "Title\n" + ",".join(["a long name"] * 40000) + "\n" + as_csv(rows))
        self.assert_prints("cov x.csv --only trace", [[sum((a - b)**2 / 2 for a, b in zip(*rows))]])
        self.assert_prints("cov x.csv --only mean", [[(a + b) / 2] for a, b in zip(*rows)])

    def test_unreadable_files(self):
        self.assert_refused("cov missing.csv", "cannot read missing.csv: No such file")
        self.assert_refused("cov .", "cannot read .: Is a directory")
