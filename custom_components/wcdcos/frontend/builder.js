import{a as m,n as o,o as e}from"./shared-12.js";var t=class extends o{};t=m([e("wcdcos-builder")],t);export{t as Builder};
