import{zb as t}from"./shared-18.js";function r(n,e){return t(n,"documents.find",e)}async function s(n,e){return(await t(n,"documents.get",e)).document}export{r as a,s as b};
