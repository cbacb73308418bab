import{j as c}from"./shared-14.js";import{Na as f,ua as i}from"./shared-15.js";function*p(s,e){let t=typeof e=="function";if(s!==void 0){let n=-1;for(let a of s)n>-1&&(yield t?e(n):e),n++,yield a}}function u(s){return i`<a href=${f("jobs","run",s)}>${s}</a>`}var h=5;function b(s,e){let t=e.flatMap(({job_id:o})=>o??[]),n=e.filter(({job_id:o})=>!o).map(o=>l(s,o)),a=[...p(t.slice(0,h).map(u),", ")],r=i`Waits for ${a}${t.length>h?" and more jobs":""}`;return[...new Set(n),...t.length?[r]:[]]}function l(s,{kind:e,name:t,until:n,cause:a}){let r=c(s,n),o=r&&`, until ${r} at the latest`;return{time:`Due at ${r}`,retry:`Tries again at ${r}`,"jobs.back_off":`Tries again at ${r}`,"time.sleep":`Sleeps until ${r}`,start:"Waits for Home Assistant to finish starting",app:`The app ${t} cannot run. ${a}`,queue:`Waits for its turn in the queue ${t}`,slot:"Waits for other jobs of its function to finish",worker:"Waits for a worker","ha.confirm":`Waits for an approval${o}`,"ha.ask":"Waits for a model's answer","ha.action":`Waits for the action ${t}`,"ha.wait_for_event":`Waits for the event ${t}${o}`,"messages.receive":`Waits for a message on ${t}${o}`,"messages.request":`Waits for a reply${o}`,"documents.changes":"Waits for a document to change","files.changes":"Waits for a file to change"}[e]??`Waits for ${t||e}${o}`}export{u as a,b};
/*! Bundled license information:

lit-html/directives/join.js:
  (**
   * @license
   * Copyright 2021 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)
*/
