import{f as j,g as C}from"./shared-11.js";import{a as k}from"./shared-12.js";import{a as A}from"./shared-13.js";import{d as f,j as x}from"./shared-14.js";import{Ga as s,Ja as m,Ma as o,Qa as $,_a as h,da as w,f as b,ka as y,ua as l}from"./shared-15.js";function R(e){return new $(e,["approvals"],async()=>(await s(e.hass,"approvals.list",{})).approvals)}function B(e,t){let{token:a,title:n,message:d,expires_at:p}=t,i=r=>s(e.hass,"approvals.answer",{token:a,approve:r}).then(()=>o(e,r?"Approved.":"Declined."),c=>o(e,m(c)));return l`<div class="item wrap">
    <span style="color: var(--warning-color)">${h(b)}</span>
    <div class="grow" style="flex-basis: 200px">
      ${n&&l`<p><b>${n}</b></p>`}
      <p style="white-space: pre-wrap">${d}</p>
      <p class="muted small">
        ${t.function} · ${k(t.job_id)}${p&&` \xB7 until ${x(e.hass,p)}`}
      </p>
    </div>
    <div class="row" style="margin-inline-start: auto">
      <button class="danger" @click=${()=>i(!1)}>Decline</button>
      <button class="primary" @click=${()=>i(!0)}>Approve</button>
    </div>
  </div>`}var g={retry:{title:"Retry",done:"Retried",icon:w,states:C},cancel:{title:"Cancel",done:"Cancelled",icon:y,states:j}};function q(e){return["retry","cancel"].find(t=>g[t].states.includes(e))}async function z(e,t,a){try{await s(e.hass,`jobs.${t}`,{job_id:a}),o(e,`${g[t].done} ${a}.`)}catch(n){o(e,m(n))}}function K(e,t,a,n){let{title:d,done:p}=g[t],i=`${d} ${f(e.hass,a,"job")}`;return A(e,{title:`${i}?`,body:l`<p>${t==="retry"?"Jobs that failed because of them run again too.":"The jobs that they started are cancelled too."}</p>`,confirm:i,danger:t==="cancel",async submit(){let r=[];do r.push(await s(e.hass,"jobs.bulk",{action:t,...n,...r.at(-1)?.next}));while(r.at(-1)?.next);let c=u=>f(e.hass,r.reduce((D,S)=>D+S[u],0),"job"),v=r.find(u=>u.reason)?.reason;o(e,`${p} ${c("changed")}.${v?` Left ${c("refused")}: ${v}`:""}`)}})}export{R as a,B as b,g as c,q as d,z as e,K as f};
