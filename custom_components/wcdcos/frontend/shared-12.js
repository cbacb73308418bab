import{j as c}from"./shared-14.js";import{Na as f,ua as i}from"./shared-15.js";function*l(e,s){let t=typeof s=="function";if(e!==void 0){let r=-1;for(let a of e)r>-1&&(yield t?s(r):s),r++,yield a}}function h(e){return i`<a href=${f("jobs","run",e)}>${e}</a>`}var p=5;function j(e,s){let t=s.flatMap(({job_id:o})=>o??[]),r=s.filter(({job_id:o})=>!o).map(o=>u(e,o)),a=[...l(t.slice(0,p).map(h),", ")],n=i`Waits for ${a}${t.length>p?" and more jobs":""}`;return[...new Set(r),...t.length?[n]:[]]}function u(e,{kind:s,name:t,until:r,cause:a}){let n=c(e,r),o=n&&`, until ${n} at the latest`;return{time:`Due at ${n}`,retry:`Tries again at ${n}`,"jobs.back_off":`Tries again at ${n}`,"time.sleep":`Sleeps until ${n}`,decision:"Held back, since it may have run already. Retry it to let it go on, or cancel it",start:"Waits for Home Assistant to finish starting",app:`The app ${t} cannot run. ${a}`,queue:`Waits for its turn in the queue ${t}`,slot:"Waits for other jobs of its function to finish",worker:"Waits for a worker","ha.confirm":`Waits for an approval${o}`,"ha.ask":"Waits for a model's answer","ha.action":`Waits for the action ${t}`,"ha.wait_for_event":`Waits for the event ${t}${o}`,"messages.receive":`Waits for a message on ${t}${o}`,"messages.request":`Waits for a reply${o}`,"documents.changes":"Waits for a document to change","files.changes":"Waits for a file to change"}[s]??`Waits for ${t||s}${o}`}export{h as a,j as b};
/*! Bundled license information:

lit-html/directives/join.js:
  (**
   * @license
   * Copyright 2021 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)
*/
