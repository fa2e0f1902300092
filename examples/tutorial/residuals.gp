# Draws the tutorial's plot from the files that own_cg and one_solve write: gnuplot residuals.gp
set terminal svg size 640,340 font "sans,13" background "white"
set output "residuals.svg"
set logscale xy
set format y "10^{%T}"
set xlabel "Iteration"
set ylabel "Relative residual"
set yrange [1e-9:10]
set grid
set key bottom center
plot "own_cg.txt" every 4::1 with lines linewidth 2 linecolor "#b35806" title "Own CG", \
     "one_solve.txt" every ::1 with linespoints pointtype 7 pointsize 0.5 linewidth 2 \
         linecolor "#2166ac" title "Krill"
