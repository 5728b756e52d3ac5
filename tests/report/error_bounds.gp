# Draws reports/error-bounds.csv, with a panel for each kernel.
table = 'reports/error-bounds.csv'
kernels = system('tail -n +2 '.table.' | cut -d, -f1 | uniq')
rows = (words(kernels) + 2) / 3

set terminal svg size 990, 290 * rows font 'DejaVu Sans,11' background 'white' noenhanced
set output 'reports/error-bounds.svg'
set datafile separator ','
set logscale xy
set format xy '%.0e'
set xtics 1e4
set ytics 1e3
set yrange [1e-17:1]
set xlabel 'condition number'
set grid linecolor 'gray80'
set key top left reverse Left

set multiplot layout rows, 3
do for [kernel in kernels] {
  set title kernel
  own(x) = strcol(1) eq kernel ? x : NaN
  plot table skip 1 using (own($2)):3 with linespoints pointtype 7 pointsize 0.5 \
         linecolor '#0072b2' title 'proved bound', \
       table skip 1 using (own($2)):4 with linespoints pointtype 6 pointsize 0.5 \
         linecolor '#d55e00' title 'true error'
}
unset multiplot
