// The readers of atoms, on generated files and on real ones.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <tuple>

#include "io/atoms/open_atoms.h"
#include "io/inputs.h"
#include "scene/error.h"
#include "tests/io/volume_samples.h"
#include "tests/support/files.h"

namespace raylume::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Points = std::vector<glm::dvec3>;

class AtomFiles : public testing::Test {
protected:
    std::shared_ptr<const AtomSource> open(const std::string& name, std::string_view text) {
        return open_atoms(folder.write(name, text), progress);
    }
    AtomFrame read(const std::string& name, std::string_view text) { return open(name, text)->first_frame(); }

    std::string refusal(const std::string& name, std::string_view text) {
        try {
            const auto source = open(name, text);
            for (std::int64_t i = 0; i < source->info().frames; ++i) EXPECT_NE(source->frame(i), nullptr);
        } catch (const FileError& error) {
            EXPECT_THAT(error.what(), HasSubstr(name));
            return error.what();
        }
        return "accepted";
    }

    ScratchFolder folder;
    Progress progress;
};

std::vector<std::string> of_each(const WordColumn& column) {
    std::vector<std::string> words(column.of_atom.size());
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = column.at(i);
    return words;
}

void expect_near(const Points& got, const Points& expected, double tolerance = 1e-9) {
    ASSERT_EQ(got.size(), expected.size());
    for (std::size_t i = 0; i < got.size(); ++i) ASSERT_LE(glm::distance(got[i], expected[i]), tolerance) << i;
}

std::string pdb_atom(std::string_view name, std::string_view residue, int number, const glm::dvec3& at,
                     std::string_view element = "", char alternate = ' ', std::string_view record = "ATOM") {
    return fmt::format("{:6}    1 {:4}{}{:>3} A{:4}    {:8.3f}{:8.3f}{:8.3f}  1.00 20.00          {:>2}\n", record,
                       name, alternate, residue, number, at.x, at.y, at.z, element);
}

std::string dump_frame(std::string_view box, std::string_view columns, int count, std::string_view rows) {
    return fmt::format("ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS {}ITEM: ATOMS {}\n{}", count,
                       box, columns, rows);
}
constexpr std::string_view upright_box = "pp pp pp\n0 10\n0 10\n0 10\n";

constexpr std::string_view cif_head =
    "data_x\n_cell.length_a 20\nloop_\n_atom_site.Cartn_z\n_atom_site.type_symbol\n_atom_site.Cartn_x\n"
    "_atom_site.Cartn_y\n_atom_site.pdbx_PDB_model_num\n_atom_site.label_atom_id\n";

/// The same carbons in each format, frame after frame. CSV takes only the first.
std::string written_as(std::string_view extension, const std::vector<Points>& frames) {
    std::string text(extension == ".cif" ? cif_head : extension == ".csv" ? "element,x,y,z\n" : "");
    for (std::size_t frame = 0; frame < (extension == ".csv" ? 1 : frames.size()); ++frame) {
        std::string rows;
        for (const glm::dvec3& p : frames[frame]) {
            if (extension == ".pdb") rows += pdb_atom(" CA", "GLY", 1, p);
            if (extension == ".cif") rows += fmt::format("{} C {} {} {} CA\n", p.z, p.x, p.y, frame + 1);
            if (extension == ".csv") rows += fmt::format("C,{},{},{}\n", p.x, p.y, p.z);
            if (extension == ".xyz" || extension == ".dump") rows += fmt::format("C {} {} {}\n", p.x, p.y, p.z);
            if (extension == ".gro") {
                rows += fmt::format("    1GLY     CA    1{:8.3f}{:8.3f}{:8.3f}\n", p.x / 10, p.y / 10, p.z / 10);
            }
        }
        const int count = static_cast<int>(frames[frame].size());
        if (extension == ".pdb") rows = fmt::format("MODEL\n{}ENDMDL\n", rows);
        if (extension == ".xyz") rows = fmt::format("{}\n\n{}", count, rows);
        if (extension == ".gro") rows = fmt::format("title\n{}\n{}  1.0 1.0 1.0\n", count, rows);
        if (extension == ".dump") rows = dump_frame(upright_box, "element x y z", count, rows);
        text += rows;
    }
    return text;
}

std::vector<Points> random_frames(std::size_t frames, std::size_t atoms, unsigned seed) {
    std::mt19937 random(seed);
    const auto coordinate = [&] { return static_cast<double>(random() % 20'000) / 100 - 100; };
    std::vector<Points> all(frames, Points(atoms));
    for (Points& points : all)
        std::ranges::generate(points, [&] { return glm::dvec3{coordinate(), coordinate(), coordinate()}; });
    return all;
}

TEST_F(AtomFiles, EveryFormatGivesTheSameAtomsHoweverItIsSaved) {
    // Enough atoms to be read in several runs.
    const std::vector<Points> frames = random_frames(2, 14'000, 1);
    for (const std::string extension : {".pdb", ".cif", ".xyz", ".dump", ".gro", ".csv"}) {
        const std::string plain = written_as(extension, frames);
        std::string windows = "\xEF\xBB\xBF";
        for (const char letter : plain) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
        for (const auto& source : {open("a" + extension, plain), open("b" + extension, windows),
                                   open("c" + extension + ".gz", sample::gzip(plain)),
                                   open("d" + extension, plain.substr(0, plain.size() - 1))}) {
            SCOPED_TRACE(extension);
            ASSERT_EQ(source->info().frames, extension == ".csv" ? 1 : 2);
            EXPECT_THAT(source->info().notes, IsEmpty());
            for (std::int64_t i = 0; i < source->info().frames; ++i) {
                expect_near(source->frame(i)->positions, frames[static_cast<std::size_t>(i)]);
                EXPECT_THAT(source->frame(i)->elements.words, ElementsAre("C"));
                EXPECT_EQ(source->frame(i)->radius(0), 1.7);
            }
        }
    }
}

TEST_F(AtomFiles, WhereverATrajectoryIsCutItsWholeFramesOpen) {
    const std::vector<Points> frames = random_frames(3, 2, 2);
    for (const std::string extension : {".pdb", ".xyz", ".dump", ".gro", ".cif"}) {
        const std::string whole = written_as(extension, frames);
        for (std::size_t size = written_as(extension, {frames[0], frames[1]}).size(); size < whole.size(); ++size) {
            SCOPED_TRACE(whole.substr(0, size));
            const auto source = open("cut" + extension, whole.substr(0, size));
            ASSERT_GE(source->info().frames, 2);
            expect_near(source->frame(1)->positions, frames[1]);
            EXPECT_EQ(source->frame(source->info().frames - 1)->size(), 2);
        }
    }
    EXPECT_THAT(open("a.xyz", "1\n\nH 0 0 0\n2\n\nH 0 0 0\n")->info().notes,
                ElementsAre(HasSubstr("line 6: the file ends early: line 4 gives 2 atoms, but 1 follow")));
}

TEST_F(AtomFiles, FaultsAreToldWithTheirLine) {
    const std::string atom = pdb_atom(" CA", "GLY", 1, {1, 2, 3});
    std::string worded = atom;
    worded.replace(38, 8, "     two");
    const std::string gro_atom = "    1GLY     CA    1   1.000   1.000   1.000\n";
    const std::string cif(cif_head);
    const std::vector<std::array<std::string, 3>> cases{
        {"a.xyz", "3\n\nH 0 0 0\nH 0 0 1\n", "line 4: the file ends early: line 1 gives 3 atoms, but 2 follow"},
        {"a.xyz", "1\n\nH 0 0 0\nH 0 0 1\n", "line 4: 'H 0 0 1' stands where a number of atoms belongs"},
        {"a.xyz", "2\n\nH 0 0 0\n1\n\nH 0 0 1\n", "line 4: line 1 gives 2 atoms, but 1 follow"},
        {"a.xyz", "1\n\nH 0 0 0\n1\n\nH 0 one 0\n", "line 6: 'y' holds 'one', which is not a number"},
        {"a.xyz", "1\n\nH 0 0 nan\n", "line 3: 'z' holds 'nan', which is not finite"},
        {"a.xyz", "1\nLattice=\"1 2\"\nH 0 0 0\n", "line 2: 'Lattice' has 2 values"},
        {"a.xyz", "99999999999\n\n", "line 1: 99999999999 atoms are past the limit"},
        {"a.xyz", std::string(3 << 20, '1'), "line 1: it is longer than the limit"},
        {"a.csv", "x,y,z,radius\n0,0,0,1\n\n0,0,0,-1\n", "line 4: 'radius' holds '-1', which is negative"},
        {"a.csv", "x,y,z\n0,5,0,5,0,5\n", "line 2: it has 6 values, but the header has 3"},
        {"a.csv", "x;y;z\n0,5;1;1\n1.234;1;1\n", "line 3: 'x' holds '1.234', which has another decimal mark"},
        {"a.csv", "x,y,z,colour\n0,0,0,reddish\n", "line 2: 'colour' holds 'reddish'"},
        {"a.csv", "x,y,z\n0,,0\n", "line 2: 'y' is empty"},
        {"a.csv", "x,y,z\n#DIV/0!,0,0\n", "line 2: 'x' holds '#DIV/0!'"},
        {"a.csv", "a,b,c\n1,2,3\n", "names the columns x, y and z"},
        {"a.pdb", "REMARK\n" + atom + worded, "line 3: 'y' holds 'two'"},
        {"a.pdb", atom + atom.substr(0, 40), "line 2: it ends before the z coordinate"},
        {"a.pdb", "HEADER    nothing\n", "holds no atoms"},
        {"a.cif", cif + "1 C 1 1 1 CA\n1 C x 1 1 CA\n", "line 11: 'Cartn_x' holds 'x'"},
        {"a.cif", cif + "1 C 1 1 1 CA\n1 C 1 1 CA\n1 C 1 1 1 CA\n", "line 11: this atom does not have the table's 6"},
        {"a.cif", cif + "1 C 1 1 1 'CA\n", "line 10: this is not CIF's syntax: unterminated"},
        {"a.gro", "t\n2\n" + gro_atom + "  1.0 1.0 1.0\n", "line 4: line 2 gives 2 atoms, but 1 follow"},
        {"a.gro", "t\n1\n" + gro_atom + gro_atom + "1.0 1.0 1.0\n", "line 4: the box should stand here"},
        {"a.dump", dump_frame(upright_box, "x y z", 1, "0 0 0\n1 1 1\n"), "line 11: line 4 gives 1 atoms, but more"},
        {"a.dump", dump_frame(upright_box, "x y z", 1, "0 0\n"), "line 10: it has 2 values, where an atom has 3"},
        {"a.dump", dump_frame(upright_box, "id vx", 1, "0 0\n"), "line 9: the columns hold no positions"},
        {"a.dump", dump_frame("\n0 1\n0 w\n0 1\n", "x y z", 1, "0 0 0\n"), "line 7: 'BOX BOUNDS' holds 'w'"},
    };
    for (const auto& [name, text, cause] : cases) EXPECT_THAT(refusal(name, text), HasSubstr(cause));

    // The first of two faults, far into a file that is read in parallel.
    std::string many = "x,y,z\n";
    for (int line = 2; line < 200'000; ++line) many += line == 123'456 || line == 190'000 ? "1,b,3\n" : "1,2,3\n";
    EXPECT_THAT(refusal("many.csv", many), HasSubstr("line 123456:"));
}

TEST_F(AtomFiles, PdbTellsElementsFromNamesAndDrawsOneAlternate) {
    const AtomFrame frame =
        read("a.pdb", "CRYST1   10.000   20.000   30.000  90.00  90.00 120.00 P 1\n" + pdb_atom(" CA", "GLY", 1, {}) +
                          pdb_atom("CA", "CA", 2, {}, "", ' ', "HETATM") + pdb_atom("CA", "GLY", 3, {}) +
                          pdb_atom("HG11", "VAL", 4, {}) + pdb_atom("1HB", "ALA", 5, {}) +
                          pdb_atom(" X", "UNK", 6, {}, "ZN") + pdb_atom(" OG", "SER", 7, {}, "O", 'B') +
                          pdb_atom(" OG", "SER", 7, {}, "O", 'C') + pdb_atom(" OG", "SER", 8, {}, "O", 'C'));
    EXPECT_THAT(of_each(frame.elements), ElementsAre("C", "Ca", "C", "H", "H", "Zn", "O", "O", "O"));
    EXPECT_THAT(frame.passed_over, ElementsAre(false, false, false, false, false, false, false, true, false));
    expect_near({frame.cell->edges[1], frame.cell->edges[2]}, {{-10, std::sqrt(300), 0}, {0, 0, 30}});
    EXPECT_EQ(frame.numbers.at(1).name, "b_factor");
    EXPECT_EQ(frame.numbers.at(1).values[0], 20);
}

TEST_F(AtomFiles, ExtendedXyzHasACellAndColumnsInAnyOrder) {
    const AtomFrame frame = read("a.xyz",
                                 "2\nnote=\"a=b\" lattice = \"2 0 0 1 3 0 0 0 4\" "
                                 "Properties=id:I:1:pos:R:3:Z:I:1:forces:R:3:tag:S:1\n"
                                 "7 1 2 3 1 3 0 4 left\n8 4 5 6D0 2 0 0 0 right\n");
    expect_near(frame.positions, {{1, 2, 3}, {4, 5, 6}});
    EXPECT_THAT(of_each(frame.elements), ElementsAre("H", "He"));
    EXPECT_EQ(frame.cell->edges[1], glm::dvec3(1, 3, 0));
    EXPECT_EQ(frame.numbers.back().name, "|forces|");
    EXPECT_THAT(frame.numbers.back().values, ElementsAre(5, 0));
    EXPECT_THAT(of_each(frame.words.at(0)), ElementsAre("left", "right"));
}

TEST_F(AtomFiles, ParticlesThatAreNoElementJustTouch) {
    for (const std::string_view labels : {"12", "AB"}) {
        std::string text = "8\n\n";
        for (unsigned i = 0; i < 8; ++i) {
            text += fmt::format("{} {} {} {}\n", labels[i % 2], (i & 1U) * 0.25, (i & 2U) * 0.25, (i & 4U) * 0.25);
        }
        const AtomFrame frame = read("a.xyz", text);
        EXPECT_EQ(frame.elements.at(1), labels.substr(1));
        EXPECT_EQ(frame.radius(0), 0.125);
        EXPECT_NE(frame.species[0].colour, frame.species[1].colour);
    }
    EXPECT_THAT(of_each(read("a.xyz", "2\n\n8 0 0 0\n1 0 0 1\n").elements), ElementsAre("O", "H"));
}

TEST_F(AtomFiles, LammpsPlacesScaledAtomsInATiltedBox) {
    // The box starts at (1, 2, 3) and has the edges (10, 0, 0), (2, 20, 0) and (-3, 4, 30).
    for (const std::string_view box :
         {"xy xz yz pp pp pp\n-2 13 2\n2 26 -3\n3 33 4\n", "abc origin pp pp pp\n10 0 0 1\n2 20 0 2\n-3 4 30 3\n"}) {
        const AtomFrame frame =
            read("dump.melt", dump_frame(box, "zs id diameter xs type ys", 2, "1 9 3 1 2 1\n0.5 4 1 0 1 0\n"));
        expect_near(frame.positions, {{10, 26, 33}, {-0.5, 4, 18}});
        EXPECT_THAT(frame.radii, ElementsAre(1.5, 0.5));
        EXPECT_THAT(of_each(frame.elements), ElementsAre("2", "1"));
    }
    expect_near(read("a.dump", dump_frame(upright_box, "xu yu zu", 1, "-5 25 1\n")).positions, {{-5, 25, 1}});
    expect_near(read("a.dump", "ITEM: UNITS\nnano\n" + dump_frame(upright_box, "x y", 1, "1 2\n")).positions,
                {{10, 20, 0}});
}

TEST_F(AtomFiles, GroHasWideFieldsIonsAndATiltedBox) {
    const AtomFrame frame = read("a.gro",
                                 "\n2\n    1SOL     OW    1   0.12345  -1.00000  10.00000\n"
                                 "    2NA      NA    2   0.00000   0.00000   0.00000\n1 2 3 0 0 0.4 0 0.5 0.6\n");
    expect_near(frame.positions, {{1.2345, -10, 100}, {0, 0, 0}});
    EXPECT_THAT(of_each(frame.elements), ElementsAre("O", "Na"));
    expect_near({frame.cell->edges[1], frame.cell->edges[2]}, {{4, 20, 0}, {5, 6, 30}});
}

TEST_F(AtomFiles, CsvIsReadAsPeopleSaveIt) {
    for (const std::string_view text : {
             "x,y,z,radius,colour\n1.5,2,3,0.5,#ff0000\n-4,1000.25,6,2,#00f\n",
             "My run, in x y z\n\nColor;Z;Y;X;R\r\nRed;3;2;1,5;0,5\r\n;;;;\r\nblue;6;1.000,25;-4;2\r\n",
             "Position X [nm]\tpos_y\tZ (nm)\tDiameter\tR\tG\tB\n1,5\t2\t3\t1\t255\t0\t0\n-4\t1000,25\t6\t4\t0\t0\t255",
             "x;y;z;r;hex\n[nm];nm;nm;nm;\n1,5;2;3;0,5;ff0000\n-4;1\u202f000,25;6;2;0000ff\n",
             "# x y z r r g b\n 1.5  2 3 .5 1 0 0\n-4 1.00025e3 6 2 0 0 1\n",
             ("rgb,\"x\",y,z,note,radius,\n\"rgb(255, 0, "
              "0)\",1.5,2,3,\"a\nb\",.5,\n#0000FF,-4,\"1,000.25\",6,\"\"\"\",2,\n"),
             "x,y,z,radius,colour\r1.5,2,3,0.5,0xff0000\r-4,1000.25,6,2,0 0 1\r",
         }) {
        SCOPED_TRACE(text);
        const AtomFrame frame = read("a.csv", text);
        expect_near(frame.positions, {{1.5, 2, 3}, {-4, 1000.25, 6}});
        EXPECT_THAT(frame.radii, ElementsAre(0.5, 2));
        EXPECT_THAT(frame.colours, ElementsAre(glm::vec3(1, 0, 0), glm::vec3(0, 0, 1)));
    }
    const AtomFrame valued = read("a.csv", "x,y,z,Speed\n0,0,0,1\n1,0,0,NA\n2,0,0,3\n");
    EXPECT_THAT(valued.numbers.at(0).values, ElementsAre(1, testing::IsNan(), 3));
    expect_near(read("points.xyz", "1 2 3\n4 5 6\n").positions, {{1, 2, 3}, {4, 5, 6}});
}

TEST_F(AtomFiles, TablesOfOtherProgramsGiveTheSamePoints) {
    for (const std::string_view text : {
             "sep=;\nx;y;z\n1,5;2;3\n4;5;6\n",
             "\"T\",\"Points:0\",\"Points:1\",\"Points:2\"\n9,1.5,2,3\n9,4,5,6\n",
             "Points_0,Points_1,Points_2,Points_Magnitude\n1.5,2,3,9\n4,5,6,9\n",
             "index,axis-0,axis-1,axis-2,axis-3\n0,9,3,2,1.5\n1,9,6,5,4\n",
             "label,centroid-0,centroid-1,centroid-2\n1,3,2,1.5\n2,6,5,4\n",
             "ID,POSITION_X,POSITION_Y,POSITION_Z\nSpot,X,Y,Z\n,(micron),(micron),(micron)\n1,1.5,2,3\n2,4,5,6\n",
             "% Model: a\n% x   y   z   T (K)\n1.5 2 3 9\n4 5 6 9\n",
             "X [nm] Y [nm] Z [nm]\n1.5 2 3\n4 5 6\n",
             "x in mm,y in mm,z in mm\n1.5D0,2,3\n4,5,6\n",
             "x_\xB5m;y_\xB5m;z_\xB5m\n1,5;2;3\n4;5;6\n",
             "\"x\" \"y\" \"z\"\n\"1\" 1.5 2 3\n\"2\" 4 5 6\n",
             "#x,y,z\n#first\n1.5,2,3\n#x,y,z\n4,5,6\n",
             "id,x,y,z\r\n1,1.5,2,3\r\n2,4,5,6\r\nTotal,5.5,7,9\r\n,,,\r\n",
             "My points\n\n1.5,2,3,\n4,5,6,\n",
         }) {
        SCOPED_TRACE(text);
        expect_near(read("a.txt", text).positions, {{1.5, 2, 3}, {4, 5, 6}});
    }
    for (const std::string_view text : {"1,2,3,4\n5,6,7\n", "1,b,3\n5,6,7\n", "a b c\n1 2 3\n"}) {
        EXPECT_THAT(refusal("a.csv", text), HasSubstr("names the columns x, y and z"));
    }
}

TEST_F(AtomFiles, CsvLengthsComeToTheUnitOfX) {
    for (const std::string_view header : {"x (µm),y (um),z [mm],diameter_nm\n", "x,y,z,diameter\nµm,um,mm,nm\n"}) {
        const AtomFrame frame = read("a.csv", std::string(header) + "1,2,0.003,500\n");
        expect_near(frame.positions, {{1, 2, 3}});
        EXPECT_NEAR(frame.radius(0), 0.25, 1e-12);
    }
}

TEST_F(AtomFiles, Utf16IsReadInEitherByteOrder) {
    std::string little;
    std::string big;
    for (const char16_t letter : std::u16string_view(u"\uFEFFx\ty\tz\tFläche\r\n1\t2\t3\t4\r\n")) {
        little += {static_cast<char>(letter & 255U), static_cast<char>(letter >> 8U)};
        big += {static_cast<char>(letter >> 8U), static_cast<char>(letter & 255U)};
    }
    for (const AtomFrame& frame : {read("a.txt", little), read("b.csv", big), read("c.csv.gz", sample::gzip(big))}) {
        expect_near(frame.positions, {{1, 2, 3}});
        EXPECT_EQ(frame.numbers.at(0).name, "Fläche");
    }
    EXPECT_THAT(refusal("a.csv", little + "5"), HasSubstr("not plain text"));
}

TEST_F(AtomFiles, XyzIsReadAsPeopleSaveIt) {
    for (const std::string_view text : {
             "2 atoms\nfcc, lattice = 3.6 A, properties = few\nO 1.5 2 3\nH 4 5 6\n",
             "2\n\nO\t1,5\t2\t3\nH\t4\t5\t6\n",
             "2\n\n8 0.15D1 2 3\n1 4 5 6\n>\n1\n\n8 0 0 0\n\n\n",
             "\nO 1.5 2 3\nH 4 5 6\n",
         }) {
        SCOPED_TRACE(text);
        const AtomFrame frame = read("a.xyz", text);
        expect_near(frame.positions, {{1.5, 2, 3}, {4, 5, 6}});
        EXPECT_THAT(of_each(frame.elements), ElementsAre("O", "H"));
    }
    expect_near(read("scan.xyz", "1 2 3 255 0 0\n4 5 6 0 0 255\n").positions, {{1, 2, 3}, {4, 5, 6}});
    EXPECT_THAT(refusal("a.xyz", "1 2 3 4\n"), HasSubstr("line 1: '1 2 3 4' stands where a number of atoms belongs"));
}

TEST_F(AtomFiles, PdbIsReadAsSimulationsAndDockingWriteIt) {
    const auto hetero = [](std::string_view name) { return pdb_atom(name, "MSE", 1, {}, "", ' ', "HETATM"); };
    EXPECT_THAT(of_each(read("a.pdb", hetero("N") + hetero("CA") + hetero("SE") + hetero("CE")).elements),
                ElementsAre("N", "C", "Se", "C"));
    EXPECT_THAT(of_each(read("a.pdb", hetero(" N") + hetero("HG")).elements), ElementsAre("N", "Hg"));

    std::string counted = "REMARK    GENERATED BY TRJCONV\n";
    for (const std::string_view start : {"ATOM  A0000", "ATOM  *****", "ATOM 100000", "ATOM1000000"}) {
        counted += pdb_atom(" CA", "GLY", 1, {}).replace(0, start.size(), start);
    }
    EXPECT_EQ(read("no extension", counted).size(), 4);

    std::string docked = "ROOT\n";
    for (const std::string_view type : {"A", "NA", "OA", "HD", "SA", "Cl"}) {
        docked +=
            fmt::format("{}    -0.123 {}\n", pdb_atom(" X", "UNL", 1, {}).replace(21, 1, " ").substr(0, 66), type);
    }
    const AtomFrame ligand = read("a.pdbqt", docked + "ENDROOT\n");
    EXPECT_THAT(of_each(ligand.elements), ElementsAre("C", "N", "O", "H", "S", "Cl"));
    EXPECT_TRUE(ligand.chains.empty());
}

TEST_F(AtomFiles, AreToldFromVolumesByContentThenName) {
    EXPECT_TRUE(is_atoms_input(folder.write("notes.txt", "x y z\n1 2 3\n"), {}));
    EXPECT_TRUE(is_atoms_input(folder.write("1abc", pdb_atom(" CA", "GLY", 1, {})), {}));
    EXPECT_FALSE(is_atoms_input(folder.write("volume.xyz", "NRRD0004\n"), {}));
    EXPECT_FALSE(is_atoms_input(folder.write("bytes.dump", "12345678"), {.raw = RawLayout{{2, 2, 2}}}));
    EXPECT_FALSE(is_atoms_input(folder.path(), {}));
}

TEST_F(AtomFiles, RealFilesHaveTheirAtomsAndElements) {
    const auto data = test_data();
    if (!data) GTEST_SKIP() << "RAYLUME_TEST_DATA is not set";
    const std::vector<std::tuple<std::string, std::int64_t, std::int64_t>> files{
        {"3pqr.pdb", 2904, 1},      {"two_models.pdb", 28, 2}, {"1ake.cif.gz", 3816, 1},
        {"ubiquitin.gro", 1405, 1}, {"trajectory.xyz", 9, 2},  {"extended.xyz", 192, 3}};
    for (const auto& [name, count, frames] : files) {
        const auto source = open_atoms(*data / "atoms" / name, progress);
        EXPECT_EQ(source->info().count, count) << name;
        EXPECT_EQ(source->info().frames, frames) << name;
        EXPECT_TRUE(std::ranges::all_of(source->first_frame().species, &Species::element)) << name;
        EXPECT_GT(source->frame(frames - 1)->size(), 0) << name;
    }
}

}  // namespace
}  // namespace raylume::test
