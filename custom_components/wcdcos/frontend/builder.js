import{a as m,i as o,j as e}from"./shared-1.js";var t=class extends o{};t=m([e("wcdcos-builder")],t);export{t as Builder};
